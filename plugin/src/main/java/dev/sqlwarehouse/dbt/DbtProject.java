package dev.sqlwarehouse.dbt;

import dev.sqlwarehouse.compile.ManifestSelectors;
import dev.sqlwarehouse.compile.ProjectReader;
import dev.sqlwarehouse.dbt.context.BaseNames;
import dev.sqlwarehouse.dbt.context.Flags;
import dev.sqlwarehouse.dbt.context.YamlContext;
import dev.sqlwarehouse.dbt.deps.PackageInstaller;
import dev.sqlwarehouse.dbt.project.DbtPackage;
import dev.sqlwarehouse.dbt.project.DbtYaml;
import dev.sqlwarehouse.dbt.project.NamedSelectors;
import dev.sqlwarehouse.dbt.project.Notes;
import dev.sqlwarehouse.dbt.project.Profile;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.template.jinja.python.PyDict;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The way into a dbt project: its name, its connection, its selectors and its nodes. */
public final class DbtProject {
    private final Path directory;
    private final Mapping descriptor;
    private final BaseNames base;
    private final YamlContext yaml;
    private final DbtLabels labels = new DbtLabels();

    private DbtProject(Path directory, Mapping written, BaseNames base, YamlContext yaml) {
        this.directory = directory;
        this.descriptor = DbtYaml.render(written.filter(Set.of("name", "profile")::contains), Set.of(), yaml::render);
        this.base = base;
        this.yaml = yaml;
    }

    /** Empty unless the folder's {@code dbt_project.yml} names a profile. {@code vars} are the command line's. */
    public static Optional<DbtProject> in(
            Path directory, Map<String, String> environment, Mapping vars, Flags flags, Instant now, Log log) {
        Mapping written = DbtYaml.read(directory.resolve(DbtPackage.DESCRIPTOR), DbtPackage.DESCRIPTOR);
        var base = new BaseNames(environment, flags, new Notes(log));
        return written.get("profile")
                .map(profile -> new DbtProject(
                        directory, written, base, YamlContext.of(base, now, DbtYaml.withLists(vars), Map.of())));
    }

    public Path directory() {
        return directory;
    }

    public String name() {
        return descriptor.requiredText("name");
    }

    /** {@code workingDirectory} is searched for {@code profiles.yml} after the project's own. */
    public Profile profile(Path workingDirectory, Optional<String> target) {
        return Profile.read(
                List.of(directory, workingDirectory),
                base.environment(),
                base.environment().getOrDefault("DBT_PROFILE", descriptor.requiredText("profile")),
                target,
                yaml::render);
    }

    public String url(Profile profile) {
        return profile.url(directory, base.notes());
    }

    public ProjectReader reader(Optional<Profile> profile) {
        return new DbtLayout(
                directory,
                base,
                DbtYaml.with(
                        profile.map(Profile::visible).orElse(Mapping.empty(Location.NONE)),
                        "profile_name",
                        descriptor.requiredText("profile")),
                labels,
                new SessionZone(base.notes(), profile));
    }

    public ManifestSelectors.Labels labels() {
        return labels;
    }

    /** {@code target} is the value of {@code target.name}. */
    public NamedSelectors selectors(String target) {
        var context =
                new YamlContext(base, yaml.now(), yaml.vars(), Map.of("target", new PyDict().with("name", target)));
        return new NamedSelectors(DbtYaml.render(
                        DbtYaml.read(directory.resolve("selectors.yml"), "selectors.yml"), Set.of(), context::render)
                .mappings("selectors"));
    }

    public PackageInstaller installer(Runnable requireArchives) {
        return new PackageInstaller(
                directory,
                yaml::render,
                base.environment(),
                requireArchives,
                base.notes().log());
    }
}
