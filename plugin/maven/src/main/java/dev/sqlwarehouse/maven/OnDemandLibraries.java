package dev.sqlwarehouse.maven;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.ingest.Libraries;
import java.net.MalformedURLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.descriptor.PluginDescriptor;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.classworlds.realm.ClassRealm;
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
final class OnDemandLibraries implements Libraries {
    private static final Exclusion EVERYTHING = new Exclusion("*", "*", "*", "*");

    private final RepositorySystem resolver;
    private final RepositorySystemSession session;
    private final List<RemoteRepository> repositories;
    private final PluginDescriptor plugin;
    private final Set<String> present = new HashSet<>();

    OnDemandLibraries(RepositorySystem resolver, MavenSession session, MavenProject project, PluginDescriptor plugin) {
        this.resolver = resolver;
        this.session = session.getRepositorySession();
        this.repositories = project.getRemotePluginRepositories();
        this.plugin = plugin;
    }

    @Override
    public synchronized void require(String... mavenCoordinates) {
        // These include what the user's pom adds to the plugin.
        plugin.getArtifacts().forEach(artifact -> present.add(artifact.getGroupId() + ":" + artifact.getArtifactId()));
        List<String> missing = Stream.of(mavenCoordinates)
                .filter(name -> !present.contains(name))
                .toList();
        if (missing.isEmpty()) {
            return;
        }
        try {
            ClassRealm realm = plugin.getClassRealm();
            for (ArtifactResult result : resolve(missing)) {
                if (present.add(nameOf(result.getArtifact()))) {
                    realm.addURL(result.getArtifact().getFile().toURI().toURL());
                }
            }
        } catch (RepositoryException | MalformedURLException failure) {
            throw new WarehouseException(
                    "cannot get " + String.join(" and ", missing) + ", which this run needs: " + failure.getMessage(),
                    "run it once with access to your plugin repositories, or add it to the plugin's <dependencies>");
        }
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
