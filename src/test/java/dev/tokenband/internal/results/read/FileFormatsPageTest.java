package dev.tokenband.internal.results.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.measure.RawRow;
import dev.tokenband.internal.support.Json;
import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileFormatsPageTest {
  @ParameterizedTest
  @ValueSource(classes = {TestReceipt.class, RawRow.class})
  void describesEveryStoredKey(Class<?> stored) throws IOException {
    String page = Files.readString(Path.of("docs", "file-formats.md"));

    assertThat(keys(stored))
        .isNotEmpty()
        .filteredOn(key -> !page.contains("`" + key + "`"))
        .isEmpty();
  }

  private static List<String> keys(Type type) {
    List<String> keys = new ArrayList<>();
    if (type instanceof ParameterizedType container) {
      Arrays.stream(container.getActualTypeArguments()).forEach(item -> keys.addAll(keys(item)));
    } else if (type instanceof Class<?> record && record.isRecord()) {
      for (RecordComponent component : record.getRecordComponents()) {
        keys.add(Json.key(component.getName()));
        keys.addAll(keys(component.getGenericType()));
      }
    }
    return keys;
  }
}
