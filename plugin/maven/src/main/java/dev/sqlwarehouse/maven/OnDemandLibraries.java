package dev.sqlwarehouse.maven;

import dev.sqlwarehouse.api.LibraryResolver;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.descriptor.PluginDescriptor;
import org.apache.maven.project.MavenProject;
import org.eclipse.aether.RepositoryException;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.RepositorySystemSession;
import org.eclipse.aether.artifact.Artifact;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.graph.Exclusion;
import org.eclipse.aether.repository.RemoteRepository;
import org.eclipse.aether.resolution.ArtifactDescriptorRequest;
import org.eclipse.aether.resolution.ArtifactRequest;
import org.eclipse.aether.resolution.ArtifactResult;
import org.eclipse.aether.resolution.DependencyRequest;

/** Adds libraries to the running plugin, in the versions and with the exclusions that the core's POM gives them. */
final class OnDemandLibraries implements LibraryResolver {
    private static final Exclusion EVERYTHING = new Exclusion("*", "*", "*", "*");

    private final RepositorySystem resolver;
    private final RepositorySystemSession session;
    private final List<RemoteRepository> repositories;
    private final PluginDescriptor plugin;
    private final Set<String> present = new HashSet<>();
    private final List<Path> fetched = new ArrayList<>();

    OnDemandLibraries(RepositorySystem resolver, MavenSession session, MavenProject project, PluginDescriptor plugin) {
        this.resolver = resolver;
        this.session = session.getRepositorySession();
        this.repositories = project.getRemotePluginRepositories();
        this.plugin = plugin;
    }

    @Override
    public synchronized List<Path> require(List<String> coordinates) throws IOException {
        // These include what the user's pom adds to the plugin.
        plugin.getArtifacts().forEach(artifact -> present.add(artifact.getGroupId() + ":" + artifact.getArtifactId()));
        List<String> missing =
                coordinates.stream().filter(name -> !present.contains(name)).toList();
        try {
            for (ArtifactResult result : missing.isEmpty() ? List.<ArtifactResult>of() : resolve(missing)) {
                if (present.add(nameOf(result.getArtifact()))) {
                    plugin.getClassRealm()
                            .addURL(result.getArtifact().getFile().toURI().toURL());
                    fetched.add(result.getArtifact().getFile().toPath());
                }
            }
        } catch (RepositoryException failure) {
            throw new IOException(failure.getMessage(), failure);
        }
        // Maven 3.8 adds plexus-utils to every plugin.
        return Stream.concat(
                        plugin.getArtifacts().stream()
                                .filter(artifact -> !Set.of(plugin.getArtifactId(), "plexus-utils")
                                        .contains(artifact.getArtifactId()))
                                .map(artifact -> artifact.getFile().toPath()),
                        fetched.stream())
                .toList();
    }

    private List<ArtifactResult> resolve(List<String> names) throws RepositoryException {
        Artifact core = new DefaultArtifact(plugin.getGroupId(), "warehouse-core", "jar", plugin.getVersion());
        List<Dependency> wanted = resolver
                .readArtifactDescriptor(session, new ArtifactDescriptorRequest(core, repositories, "plugin"))
                .getDependencies()
                .stream()
                .filter(dependency -> names.contains(nameOf(dependency.getArtifact())))
                .map(dependency -> dependency.setScope("runtime"))
                .toList();
        if (wanted.size() != names.size()) {
            throw new RepositoryException("the POM of warehouse-core is not in the repository, or does not declare it");
        }
        // A jar that is declared to need no other is fetched without its POM.
        if (wanted.stream().allMatch(dependency -> dependency.getExclusions().contains(EVERYTHING))) {
            return resolver.resolveArtifacts(
                    session,
                    wanted.stream()
                            .map(dependency -> new ArtifactRequest(dependency.getArtifact(), repositories, "plugin"))
                            .toList());
        }
        var request = new CollectRequest(wanted, List.of(), repositories);
        request.setRootArtifact(core);
        return resolver.resolveDependencies(session, new DependencyRequest(request, null))
                .getArtifactResults();
    }

    private static String nameOf(Artifact artifact) {
        return artifact.getGroupId() + ":" + artifact.getArtifactId();
    }
}
