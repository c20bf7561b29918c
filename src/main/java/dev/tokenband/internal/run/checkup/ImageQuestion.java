package dev.tokenband.internal.run.checkup;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.measure.scenario.ChatHistory;
import dev.tokenband.internal.measure.scenario.Scenario;
import dev.tokenband.internal.measure.scenario.Script;
import dev.tokenband.internal.measure.scenario.ScriptId;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.support.Json;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;

/** A short question about a new image, which no cache of encoded images can hold. */
record ImageQuestion(int context) implements Scenario {
  private static final int SIDE = 224;
  private static final int STRIPE = 16;

  @Override
  public int longestAnswer() {
    return 2;
  }

  @Override
  public Script script(InferenceClient client, ScriptId id) {

    ObjectNode message = Json.object().put("role", "user");
    ArrayNode content = message.putArray("content");
    content.addObject().put("type", "text").put("text", client.freshPassage(context, id.serial()));
    content
        .addObject()
        .put("type", "image_url")
        .putObject("image_url")
        .put("url", stripes(client.mark(id.serial()).hashCode()));
    return Script.of(new ChatHistory().ask(List.of(message), context, longestAnswer()));
  }

  static Request withoutItsImage(Request request) {
    String text = request.prompt().messages().get(0).at("/content/0/text").asText();
    return new ChatHistory()
        .ask(List.of(Prompt.message("user", text)), request.prompt().tokens(), request.tokens());
  }

  /** A PNG as a data URL. */
  private static String stripes(int seed) {
    BufferedImage image = new BufferedImage(SIDE, SIDE, BufferedImage.TYPE_INT_RGB);
    int[] colours = new SplittableRandom(seed).ints(SIDE / STRIPE).toArray();
    int[] pixels = IntStream.range(0, SIDE * SIDE).map(i -> colours[i / SIDE / STRIPE]).toArray();
    image.setRGB(0, 0, SIDE, SIDE, pixels, 0, SIDE);
    ByteArrayOutputStream png = new ByteArrayOutputStream();
    try {
      ImageIO.write(image, "png", png);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return "data:image/png;base64," + Base64.getEncoder().encodeToString(png.toByteArray());
  }
}
