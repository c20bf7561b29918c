package dev.tokenband.internal.measure.scenario;

import dev.tokenband.internal.measure.requestfile.Row;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.server.client.Request;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.StringJoiner;

/** Makes up the text for one pass over a trace. Blocks with the same id get the same text. */
final class TracePrompts {
  // Traces number their blocks from 0, so this is exact up to 134 million blocks, in 16 MiB.
  private static final int BLOCK_BITS = 1 << 27;

  private final double blockTokens;
  private final BitSet sentBlocks = new BitSet();

  TracePrompts(double blockTokens) {
    this.blockTokens = blockTokens;
  }

  /** {@code passMark} opens the prompts that may share a prefix; the others get a mark each. */
  Request request(InferenceClient client, Row.Lengths lengths, String passMark, int serial) {
    List<Long> blocks = lengths.blocks();
    StringJoiner text = new StringJoiner(" ");
    text.add(blocks.isEmpty() ? client.mark(serial) : passMark);
    int written = 0;
    int seen = 0;
    for (int i = 0; i < blocks.size(); i++) {
      long id = blocks.get(i);
      int end = (int) Math.min(lengths.input(), Math.round((i + 1) * blockTokens));
      if (seen == written && sentBlocks.get(Math.floorMod(id, BLOCK_BITS))) {
        seen = end;
      }
      if (end > written) {
        text.add(client.passage(end - written, new SplittableRandom(id).nextInt()));
      }
      written = end;
    }
    blocks.forEach(id -> sentBlocks.set(Math.floorMod(id, BLOCK_BITS)));
    if (written < lengths.input()) {
      text.add(client.passage(lengths.input() - written, serial));
    }
    return Request.asDeployed(
        Prompt.ofMessages(List.of(Prompt.message("user", text.toString())), lengths.input()),
        lengths.output(),
        new Request.Reuse(seen, 0));
  }
}
