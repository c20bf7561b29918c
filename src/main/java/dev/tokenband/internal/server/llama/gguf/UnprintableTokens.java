package dev.tokenband.internal.server.llama.gguf;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds the tokens of a vocabulary that end a generation or are no text by themselves. */
final class UnprintableTokens {
  private static final List<String> ENDING_KEYS =
      List.of("eos", "eot", "eom", "fim_pad", "fim_rep", "fim_sep");

  /** llama.cpp stops at these by their text, whatever type the file gives them. */
  private static final Set<String> ENDING_TEXTS =
      Set.of(
          ("</s> <eos> <EOT> _<EOT> [EOT] [EOS] <end_of_turn> <end_of_utterance> <turn|> <|end|>"
                  + " <|endoftext|> <|end_of_text|> <|eot_id|> <|eom_id|> <|im_end|> <|return|>"
                  + " <|call|> <|calls|> <|flush|> <|tool_response> <｜end▁of▁sentence｜> <PAD>"
                  + " <|fim_pad|> <fim-pad> <fim_pad> <|fim_repo|> <|repo_name|> <fim-repo> <REPO>"
                  + " <reponame> <|file_sep|>")
              .split(" ", -1));

  /** Byte-pair vocabularies spell these bytes, in this order, as the characters from U+0100. */
  private static final int[] SHIFTED_BYTES =
      IntStream.range(0, 256)
          .filter(b -> b <= ' ' || (b >= 0x7F && b <= 0xA0) || b == 0xAD)
          .toArray();

  private static final Pattern ASCII_BYTE = Pattern.compile("<0x[0-7]\\p{XDigit}>");

  private UnprintableTokens() {}

  /** Takes the keys under tokenizer.ggml. */
  static List<Integer> in(Metadata tokenizer) {
    List<String> tokens = tokenizer.strings("tokens");
    long[] kinds = tokenizer.numbers("token_type");
    boolean bytePairs = tokenizer.text("model").orElse("").equals("gpt2");
    Set<Long> endings = new HashSet<>();
    ENDING_KEYS.forEach(key -> tokenizer.number(key + "_token_id").ifPresent(endings::add));
    List<Integer> ids = new ArrayList<>();
    for (int id = 0; id < tokens.size(); id++) {
      String token = tokens.get(id);
      long kind = id < kinds.length ? kinds[id] : TokenKind.NORMAL.id;
      if (endings.contains((long) id)
          || ENDING_TEXTS.contains(token)
          || !isText(token, kind, bytePairs)) {
        ids.add(id);
      }
    }
    return List.copyOf(ids);
  }

  private static boolean isText(String token, long kind, boolean bytePairs) {
    if (kind == TokenKind.BYTE.id) {
      return ASCII_BYTE.matcher(token).matches();
    }
    if (kind == TokenKind.NORMAL.id && bytePairs) {
      return spellsUtf8(token);
    }
    return (kind == TokenKind.NORMAL.id || kind == TokenKind.USER_DEFINED.id) && !token.isEmpty();
  }

  private static boolean spellsUtf8(String token) {
    byte[] bytes = new byte[token.length()];
    boolean ascii = true;
    for (int i = 0; i < bytes.length; i++) {
      char c = token.charAt(i);
      if (c >= 0x100 + SHIFTED_BYTES.length) {
        return false;
      }
      bytes[i] = (byte) (c < 0x100 ? c : SHIFTED_BYTES[c - 0x100]);
      ascii &= bytes[i] >= 0;
    }
    if (ascii) {
      return bytes.length > 0;
    }
    CharBuffer decoded = CharBuffer.allocate(bytes.length);
    return !UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes), decoded, true).isError();
  }
}
