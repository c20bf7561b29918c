package dev.tokenband.internal.results.read;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.internal.support.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The JSON objects in a text: one, an array of them, or one a line, with log lines around them. */
final class JsonValues {
  /** Log lines such as "[INFO] ..." and "[2026-01-01] ..." open no list. */
  private static final Pattern LIST_OPENING = Pattern.compile("\\[\\h*+(?:[\\[\\]{\\n]|\\z)");

  private static final Pattern RESULT_KEY =
      Pattern.compile("\"(?:\\w{1,20}_(?:ts|tps|throughput|tok_s|ttft_ms|itl_ms)|runs)\":");

  private static final JsonFactory PARSERS =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS) // as Python writes them
          .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(FileLimits.NESTING)
                  .maxTokenCount(FileLimits.JSON_TOKENS)
                  .build())
          .build();

  private final String text;
  private final char[] chars;
  private final List<JsonNode> values = new ArrayList<>();
  private long tokens;
  private int openLists;

  private JsonValues(String text) {
    this.text = text;
    this.chars = text.toCharArray();
  }

  /** The top-level objects, with arrays replaced by their elements. */
  static List<JsonNode> in(String text) {
    return new JsonValues(text).scan();
  }

  /** A list is opened by hand, since llama-bench logs between its elements. */
  private List<JsonNode> scan() {
    Matcher list = LIST_OPENING.matcher(text);
    int at = 0;
    while (at < chars.length) {
      if (Character.isWhitespace(chars[at]) || chars[at] == ',') {
        at++;
      } else if (chars[at] == '{') {
        at = parseFrom(at);
      } else if (chars[at] == '[' && list.region(at, chars.length).lookingAt()) {
        if (++openLists > FileLimits.NESTING) {
          throw tooLarge(at);
        }
        at++;
      } else if (chars[at] == ']' && openLists > 0) {
        openLists--;
        at++;
      } else {
        at = skipLogLine(at);
      }
    }
    if (openLists > 0) {
      throw new BadFile(
          "the JSON is cut off at line %s. Check that the tool that writes it has finished, or"
                  .formatted(lineAt(chars.length - 1))
              + " close the list with ].");
    }
    return values;
  }

  private int skipLogLine(int start) {
    int lineBreak = text.indexOf('\n', start);
    int end = lineBreak < 0 ? chars.length : lineBreak;
    String line = text.substring(start, end);
    // Skipping the rest of a damaged record would lose a row without a word.
    if (line.contains("\":") && (openLists > 0 || RESULT_KEY.matcher(line).find())) {
      throw new BadFile(
          "line " + lineAt(start) + " holds only part of a JSON record. Restore or remove it.");
    }
    return end;
  }

  private int parseFrom(int start) {
    try (JsonParser parser = PARSERS.createParser(chars, start, chars.length - start)) {
      JsonNode value = Json.MAPPER.readTree(parser);
      tokens += parser.currentTokenCount();
      if (tokens > FileLimits.JSON_TOKENS) {
        throw tooLarge(start);
      }
      values.add(value);
      FileLimits.requireRows(values.size());
      return start + (int) parser.currentLocation().getCharOffset();
    } catch (StreamConstraintsException e) {
      throw tooLarge(start);
    } catch (JsonProcessingException e) {
      throw broken(start, e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private BadFile tooLarge(int start) {
    return new BadFile(
        ("the JSON at line %s is past the limits: %s levels of nesting, %s keys and values, 1000"
                + " digits in a number. Check the path, or save it without per-request detail.")
            .formatted(lineAt(start), FileLimits.NESTING, FileLimits.JSON_TOKENS));
  }

  private BadFile broken(int start, JsonProcessingException e) {
    long line = lineAt(start) + (e.getLocation() == null ? 0 : e.getLocation().getLineNr() - 1);
    String cause = String.valueOf(e.getOriginalMessage());
    if (cause.contains("end-of-input")) {
      return new BadFile(
          "the JSON is cut off at line "
              + line
              + ". Check that the tool that writes it has finished, or remove the last record.");
    }
    return new BadFile(
        "the JSON is broken at line %s (%s). Correct that line, or remove it if it is a log line."
            .formatted(line, BadFile.excerpt(cause)));
  }

  private long lineAt(int offset) {
    return 1 + text.chars().limit(offset).filter(c -> c == '\n').count();
  }
}
