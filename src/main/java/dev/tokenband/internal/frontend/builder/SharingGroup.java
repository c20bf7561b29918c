package dev.tokenband.internal.frontend.builder;

import dev.tokenband.internal.core.plan.EmbeddingPlan;
import dev.tokenband.internal.core.plan.ServerPlan;
import dev.tokenband.internal.measure.Traffic;
import dev.tokenband.internal.run.ServerSharing;
import dev.tokenband.internal.run.check.Needs;
import dev.tokenband.internal.run.check.TestDefinition;
import dev.tokenband.internal.server.launch.ServerNeeds;
import dev.tokenband.internal.support.TokenbandException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tests that may share a server, such as those of one class. Closing it stops that server. */
public final class SharingGroup implements AutoCloseable {
  private final List<TestRequest> members;
  private final String name;
  private @Nullable List<Size> sizes;

  /**
   * {@code server} is empty for a test whose server is not known yet, as it depends on arguments.
   */
  private record Size(
      Optional<ServerPlan> server, @Nullable EmbeddingPlan embeddings, ServerNeeds needs) {}

  /** {@code name} is that of the folder for the servers' logs. */
  public SharingGroup(String name, List<TestRequest> members) {
    this.name = name;
    this.members = members;
  }

  /** Null for a test that needs a server of its own. */
  public @Nullable ServerSharing sharingFor(TestDefinition test) {
    if (Needs.ofAll(test.checks()).freshServer()) {
      return null;
    }
    if (sizes == null) {
      sizes = members.stream().flatMap(member -> sizeOf(member).stream()).toList();
    }
    ServerNeeds own = test.traffic().needs(null);
    ServerNeeds largest =
        Stream.concat(
                sizes.stream()
                    .filter(size -> size.server().map(test.plan().server()::equals).orElse(true))
                    .filter(
                        size ->
                            Objects.equals(size.embeddings(), test.plan().workload().embeddings()))
                    .map(Size::needs)
                    .filter(own::differsOnlyInSize),
                Stream.of(own))
            .reduce(ServerNeeds::covering)
            .orElseThrow();
    return new ServerSharing(
        this, largest, test.plan().settings().output().resolve(TestFolders.safeName(name)));
  }

  /** A test that is declared wrongly has no size, and says why when its own turn comes. */
  private static Optional<Size> sizeOf(TestRequest member) {
    Declaration declared = member.declared();
    Placeholders placeholders = new Placeholders(member.parameters(), declared.arguments());
    try {
      Traffic traffic = new TrafficReader(declared, placeholders).read();
      boolean known =
          !declared.arguments().isEmpty()
              || declared.texts().noneMatch(Placeholders::namesAnArgument);
      ServerReader servers = new ServerReader(member.usableSettings(), placeholders);
      return Optional.of(
          new Size(
              known
                  ? Optional.of(servers.read(ServerReader.declaredIn(declared)))
                  : Optional.empty(),
              traffic.workload().embeddings(),
              traffic.needs(null)));
    } catch (TokenbandException wrong) {
      return Optional.empty();
    }
  }

  @Override
  public void close() {
    ServerSharing.end(this);
  }
}
