package dev.tokenband.internal.server.llama;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.server.client.StreamObserver;
import dev.tokenband.internal.server.launch.SavedContexts;
import dev.tokenband.internal.support.Hashes;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.http.Http;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/** Saves and restores a filled context through llama-server's /slots route. */
final class SavedSlots implements SavedContexts {
  // Hybrid models abort if they are asked for exactly what was restored, so the end is left out.
  private static final int UNSAVED_TAIL = 8;
  private static final int SHORTEST_SAVED = 64;

  private final RunningLlama server;
  private final LlamaClient client;
  private final Http http;
  private final boolean chat;
  private final Path folder;
  private final Duration patience;

  SavedSlots(
      RunningLlama server, LlamaClient client, boolean chat, Path folder, Duration patience) {
    this.server = server;
    this.client = client;
    this.chat = chat;
    this.folder = folder;
    this.patience = patience;
    http = new Http(server.endpoint());
  }

  @Override
  public void fill(Prompt prompt, StreamObserver observer) {
    LlamaTokenizer tokenizer = new LlamaTokenizer(http);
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
      if (slotAction("restore", 0, file)) {
        return;
      }
    }
    client.fillSlot(0, stem, observer);
    slotAction("save", 0, file);
  }

  private boolean slotAction(String action, int slot, String file) {
    ObjectNode body = Json.object().put("filename", file);
    return http.post("/slots/" + slot + "?action=" + action, body, patience).status() == 200;
  }

  /** Only the same build, model and flags can read a saved context. */
  private String fileName(Prompt prompt) {
    Setup setup = server.setup();
    List<Object> key =
        Arrays.asList(setup.build(), setup.model(), setup.flags(), setup.env(), prompt.sha256());
    return Hashes.sha256(key.toString()) + ".bin";
  }
}
