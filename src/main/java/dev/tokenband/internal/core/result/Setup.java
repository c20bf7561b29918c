package dev.tokenband.internal.core.result;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How one server was set up: all that could explain a change in speed. Secrets are masked.
 *
 * @param flags the flags that the user gave
 * @param command the full command line, empty for an attached server
 * @param env the variables that the user gave
 * @param slotsSpeculate what the server's API says about speculation, where it says anything
 * @param checks the kinds of verification that this server allows
 */
public record Setup(
    @Nullable String url,
    @Nullable Build build,
    Model model,
    List<String> flags,
    List<String> command,
    Map<String, String> env,
    ServerFacts facts,
    @Nullable Boolean slotsSpeculate,
    List<String> checks,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Image image) {

  /** For a server that is in no container of ours. */
  public Setup(
      @Nullable String url,
      @Nullable Build build,
      Model model,
      List<String> flags,
      List<String> command,
      Map<String, String> env,
      ServerFacts facts,
      @Nullable Boolean slotsSpeculate,
      List<String> checks) {
    this(url, build, model, flags, command, env, facts, slotsSpeculate, checks, null);
  }

  /**
   * The identity of a container's image.
   *
   * @param id the engine's own, a hash of the content
   * @param digest the one to pull it by, or else its id
   */
  public record Image(String name, String id, String digest, List<String> containerArgs) {
    public String describe() {
      String hash = digest.substring(digest.indexOf(':') + 1);
      return name + ", digest " + hash.substring(0, Math.min(12, hash.length()));
    }
  }

  /** By the log, or else by the API; null if neither says. */
  public @Nullable Boolean speculates() {
    String state = facts.draftState();
    return state.equals("unknown") ? slotsSpeculate : Boolean.valueOf(state.equals("loaded"));
  }

  /**
   * The identity of a server binary.
   *
   * @param origin how it was found, such as "PATH" or "release 9222"
   * @param libraries the SHA-256 of each libggml and libllama library, by file name
   * @param release where Tokenband installed it, such as "9222" or "9222:vulkan"
   */
  public record Build(
      String binary,
      String origin,
      @Nullable String version,
      String sha256,
      Map<String, String> libraries,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String release) {

    public Build(
        String binary,
        String origin,
        @Nullable String version,
        String sha256,
        Map<String, String> libraries) {
      this(binary, origin, version, sha256, libraries, null);
    }
  }

  /**
   * The identity of a model.
   *
   * @param name as the user named it, without its folder
   * @param fingerprint a SHA-256 over the header and samples of the weights
   */
  public record Model(
      String name,
      @Nullable String path,
      @Nullable Long bytes,
      @Nullable String architecture,
      @Nullable String fingerprint) {}
}
