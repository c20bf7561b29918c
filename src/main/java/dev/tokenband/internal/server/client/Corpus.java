package dev.tokenband.internal.server.client;

import dev.tokenband.internal.support.TextDecoding;
import dev.tokenband.internal.support.TokenbandException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** The text that prompts are cut from. The same serial gives the same text every day. */
public final class Corpus {
  private static final long MAX_FILE_BYTES = 256L << 20;
  // Steps of the golden ratio spread any number of starting points evenly over a file.
  private static final double STEP = 0.6180339887498949;

  private final String userText;

  private Corpus(String userText) {
    this.userText = userText;
  }

  /** The user's text file, or the built-in prose for null. */
  public static Corpus of(@Nullable Path file) {
    if (file == null) {
      return new Corpus("");
    }
    try {
      if (Files.size(file) > MAX_FILE_BYTES) {
        throw new TokenbandException(
            "The corpus " + file + " is larger than 256 MiB. Give an excerpt of it.");
      }
      String text =
          TextDecoding.text(Files.readAllBytes(file), CodingErrorAction.REPORT)
              .replaceAll("\r\n?", "\n")
              .strip();
      if (text.isEmpty() || text.indexOf('\0') >= 0) {
        String what = text.isEmpty() ? "no text" : "a NUL character";
        throw new TokenbandException(
            "The corpus " + file + " holds " + what + ". Give a text file in UTF-8.");
      }
      return new Corpus(text + "\n\n");
    } catch (CharacterCodingException e) {
      throw new TokenbandException(
          "The corpus " + file + " is not valid UTF-8. Save it as UTF-8.", e);
    } catch (IOException e) {
      throw TokenbandException.cannot("read the corpus " + file, e);
    }
  }

  /** That many characters, or one fewer. Each serial opens with another word. */
  public String text(int serial, int characters) {
    return cut(new StringBuilder(Prose.opener(serial)).append(' '), serial, characters);
  }

  /** About that many characters, with nothing that marks their beginning. */
  public String passage(int seed, int characters) {
    return cut(new StringBuilder(), seed, characters).strip();
  }

  private String cut(StringBuilder text, int serial, int characters) {
    if (userText.isEmpty()) {
      Prose.write(text, new Random(serial * 0x9E3779B97F4A7C15L), characters);
    } else {
      int from = (int) (Math.abs(serial * STEP) % 1 * userText.length());
      from += Character.isLowSurrogate(userText.charAt(from)) ? 1 : 0;
      for (; text.length() < characters; from = 0) {
        text.append(userText, from, Math.min(userText.length(), from + characters));
      }
    }
    boolean splitsPair = characters > 0 && Character.isHighSurrogate(text.charAt(characters - 1));
    return text.substring(0, splitsPair ? characters - 1 : characters);
  }
}
