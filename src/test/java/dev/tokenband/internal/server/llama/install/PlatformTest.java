package dev.tokenband.internal.server.llama.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.support.Words;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlatformTest {
  private static final List<String> OFFERED =
      Words.split(
          """
          cudart-llama-bin-win-cuda-12.4-x64.zip cudart-llama-bin-win-cuda-13.1-x64.zip
          llama-b9-bin-macos-arm64.tar.gz llama-b9-bin-macos-x64.tar.gz
          llama-b9-bin-ubuntu-arm64.tar.gz llama-b9-bin-ubuntu-rocm-7.2-x64.tar.gz
          llama-b9-bin-ubuntu-vulkan-x64.tar.gz llama-b9-bin-ubuntu-x64.zip
          llama-b9-bin-ubuntu-x64.tar.gz llama-b9-bin-win-cpu-x64.zip
          llama-b9-bin-win-cuda-13.1-x64.zip llama-b9-bin-win-cuda-12.4-x64.zip
          llama-b9-bin-win-hip-radeon-x64.zip llama-b9-bin-win-sycl-x64.zip llama-b9-xcframework.zip
          llama-b10-bin-ubuntu-cuda-13.4-x64.tar.gz llama-b10-bin-ubuntu-cuda-12.8-x64.tar.gz
          cudart-llama-b10-bin-ubuntu-cuda-12.8-x64.tar.gz llama-b10-bin-ubuntu-openvino-2026.0-x64.tar.gz
          """);

  @ParameterizedTest
  @CsvSource({
    "Linux, amd64, 9, llama-b9-bin-ubuntu-x64.tar.gz",
    "Linux, aarch64, 9, llama-b9-bin-ubuntu-arm64.tar.gz",
    "Linux, amd64, 9:vulkan, llama-b9-bin-ubuntu-vulkan-x64.tar.gz",
    "Linux, amd64, 9:rocm, llama-b9-bin-ubuntu-rocm-7.2-x64.tar.gz",
    "Mac OS X, aarch64, 9, llama-b9-bin-macos-arm64.tar.gz",
    "Mac OS X, aarch64, 9:metal, llama-b9-bin-macos-arm64.tar.gz",
    "Mac OS X, x86_64, 9, llama-b9-bin-macos-x64.tar.gz",
    "Windows 11, amd64, 9, llama-b9-bin-win-cpu-x64.zip",
    "Windows 11, amd64, 9:rocm, llama-b9-bin-win-hip-radeon-x64.zip",
    "Windows 11, amd64, 9:cuda, llama-b9-bin-win-cuda-12.4-x64.zip cudart-llama-bin-win-cuda-12.4-x64.zip",
    "Linux, amd64, 9:metal, ''",
    "Linux, amd64, 9:cuda, ''",
    "Linux, amd64, 10:cuda, llama-b10-bin-ubuntu-cuda-12.8-x64.tar.gz cudart-llama-b10-bin-ubuntu-cuda-12.8-x64.tar.gz",
    "Linux, amd64, 10, ''",
    "FreeBSD, amd64, 9, ''"
  })
  void picksItsOwnArchives(String osName, String osArch, String release, String archives) {
    assertThat(Platform.of(osName, osArch).archives(Release.parse(release), OFFERED))
        .isEqualTo(Words.split(archives));
  }
}
