package dev.tokenband.internal.server.llama;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.server.client.StreamObserver;
import dev.tokenband.internal.server.launch.SavedContexts;
import dev.tokenband.internal.support.Hashes;
import dev.tokenband.internal.support.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/** Saves and restores a filled context through llama-server's /slots route. */
record SavedSlots(
    RunningLlama server, LlamaClient client, boolean chat, Path folder, Duration patience)
    implements SavedContexts {
  // Hybrid models abort if they are asked for exactly what was restored, so the end is left out.
  private static final int UNSAVED_TAIL = 8;
  private static final int SHORTEST_SAVED = 64;

  @Override
  public void fill(Prompt prompt, StreamObserver observer) {
    LlamaTokenizer tokenizer = new LlamaTokenizer(server.http());
    List<Integer> ids =
        tokenizer.prompt(chat ? tokenizer.applyChatTemplate(prompt.text()) : prompt.text());
    if (ids.size() - UNSAVED_TAIL < SHORTEST_SAVED) {
      return;
    }
    Prompt stem = Prompt.ofIds(ids.subList(0, ids.size() - UNSAVED_TAIL));
    String file = fileName(stem);
    if (Files.exists(folder.resolve(file))) {
      // The server clears idle slots when a task begins, but not for a restore. The context would
      // lie behind theirs in the shared KV cache, and decode as slowly as a deeper one.
      client.fillSlot(0, Prompt.ofIds(ids.subList(0, UNSAVED_TAIL)), StreamObserver.NONE);
      if (slotAction("restore", file)) {
        return;
      }
    }
    client.fillSlot(0, stem, observer);
    slotAction("save", file);
  }

  private boolean slotAction(String action, String file) {
    ObjectNode body = Json.object().put("filename", file);
    return server.http().post("/slots/0?action=" + action, body, patience).status() == 200;
  }

  /** Only the same build, model and flags can read a saved context. */
  private String fileName(Prompt prompt) {
    Setup setup = server.setup();
    List<Object> key =
        Arrays.asList(setup.build(), setup.model(), setup.flags(), setup.env(), prompt.sha256());
    return Hashes.sha256(key.toString()) + ".bin";
  }
}
