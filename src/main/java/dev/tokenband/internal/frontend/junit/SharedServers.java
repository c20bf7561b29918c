package dev.tokenband.internal.frontend.junit;

import dev.tokenband.SharedServer;
import dev.tokenband.internal.frontend.builder.Declaration;
import dev.tokenband.internal.frontend.builder.SharingGroup;
import dev.tokenband.internal.frontend.builder.TestRequest;
import dev.tokenband.internal.support.TokenbandException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.commons.annotation.Testable;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;

/** Finds the group of a test under {@link SharedServer}, and ends it with its class. */
final class SharedServers {
  private static final ExtensionContext.Namespace NAMESPACE =
      ExtensionContext.Namespace.create(SharedServers.class);

  private SharedServers() {}

  /**
   * The outermost class that has the annotation owns the server, so nested classes share it too.
   */
  static Optional<SharingGroup> of(ExtensionContext test) {
    ExtensionContext owner = null;
    for (Optional<ExtensionContext> level = test.getParent();
        level.isPresent();
        level = level.get().getParent()) {
      if (AnnotationSupport.isAnnotated(level.get().getTestClass(), SharedServer.class)) {
        owner = level.get();
      }
    }
    return Optional.ofNullable(owner)
        .map(
            found ->
                found
                    .getStore(NAMESPACE)
                    .getOrComputeIfAbsent(
                        Ending.class, key -> new Ending(groupOf(found)), Ending.class)
                    .group());
  }

  /** All of the class's tests count, also those not selected, so one alone gets the same server. */
  private static SharingGroup groupOf(ExtensionContext owner) {
    Map<String, String> settings = SettingsReader.parameters(owner::getConfigurationParameter);
    List<TestRequest> members = new ArrayList<>();
    for (TestAddress test : testsIn(TestAddress.classesOf(owner)).toList()) {
      Declaration declared = new Declaration(test.method().getName());
      try {
        declared.inherit(new AnnotationLookup(test.method(), test.classes()).effective());
        members.add(
            new TestRequest(declared, settings, owner::getConfigurationParameter, test::identity));
      } catch (TokenbandException wrong) {
        // That test reports it when its own turn comes.
      }
    }
    return new SharingGroup(owner.getRequiredTestClass().getName(), members);
  }

  private static Stream<TestAddress> testsIn(List<Class<?>> classes) {
    Class<?> type = classes.get(0);
    return Stream.concat(
        ReflectionSupport.findMethods(
                type,
                method ->
                    AnnotationSupport.isAnnotated(method, Testable.class)
                        && !AnnotationSupport.isAnnotated(method, Disabled.class),
                HierarchyTraversalMode.TOP_DOWN)
            .stream()
            .map(method -> new TestAddress("", classes, method)),
        ReflectionSupport.findNestedClasses(
                type,
                nested ->
                    AnnotationSupport.isAnnotated(nested, Nested.class)
                        && !classes.contains(nested))
            .stream()
            .flatMap(
                nested -> testsIn(Stream.concat(Stream.of(nested), classes.stream()).toList())));
  }

  @SuppressWarnings("deprecation") // Before 5.13, JUnit closes only a CloseableResource.
  private record Ending(SharingGroup group)
      implements ExtensionContext.Store.CloseableResource, AutoCloseable {
    @Override
    public void close() {
      group.close();
    }
  }
}
