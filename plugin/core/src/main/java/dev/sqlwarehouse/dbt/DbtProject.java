package dev.sqlwarehouse.dbt;

import dev.sqlwarehouse.compile.ManifestSelectors;
import dev.sqlwarehouse.compile.ProjectReader;
import dev.sqlwarehouse.dbt.connection.Target;
import dev.sqlwarehouse.dbt.context.BaseNames;
import dev.sqlwarehouse.dbt.context.Flags;
import dev.sqlwarehouse.dbt.context.YamlContext;
import dev.sqlwarehouse.dbt.deps.PackageInstaller;
import dev.sqlwarehouse.dbt.project.DbtFlags;
import dev.sqlwarehouse.dbt.project.DbtPackage;
import dev.sqlwarehouse.dbt.project.DbtYaml;
import dev.sqlwarehouse.dbt.project.NamedSelectors;
import dev.sqlwarehouse.dbt.project.Notes;
import dev.sqlwarehouse.dbt.project.Profile;
import dev.sqlwarehouse.dbt.project.WarningRules;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.manifest.artifact.NodeEntries;
import dev.sqlwarehouse.project.TemporaryFolder;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.template.jinja.python.PyDict;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** Opens a dbt project, and gives its name, its connection, its selectors and its nodes. */
public final class DbtProject {
    private static final String VARS = "vars.yml";
    private static final String USER_SETTINGS = "user_settings.yml";

    private final Path directory;
    private final Mapping descriptor;
    private final BaseNames base;
    private final Mapping fileVars;
    private final YamlContext ofProfile;
    private final YamlContext yaml;
    private final DbtLabels labels = new DbtLabels();

    /** {@code vars} are the command line's. As in dbt, a profile sees no others. */
    public DbtProject(
            Path directory, Map<String, String> environment, Mapping vars, Flags flags, Instant now, Log log) {
        Mapping written = descriptorIn(directory);
        this.directory = directory;
        this.base = new BaseNames(
                DbtFlags.underBothNames(environment),
                flags,
                new Notes(log, WarningRules.of(flags.given())),
                UUID.randomUUID());
        this.fileVars = DbtYaml.read(directory.resolve(VARS), VARS).mapping("vars");
        this.ofProfile = YamlContext.of(base, now, DbtYaml.withLists(vars), Map.of());
        this.yaml = YamlContext.of(base, now, fileVars.overriddenBy(DbtYaml.withLists(vars)), Map.of());
        this.descriptor = DbtYaml.render(written.filter(Set.of("name", "profile")::contains), Set.of(), yaml::render);
        DbtFlags.unknownIn(written.mapping("flags"))
                .forEach(key -> base.notes()
                        .warn(
                                written.mapping("flags").locationOf(key),
                                "the flag '" + key + "' has no effect, here or in dbt " + NodeEntries.DBT_VERSION,
                                "remove it"));
        if (!fileVars.keys().isEmpty() && !written.mapping("vars").keys().isEmpty()) {
            throw new WarehouseException(
                    written.locationOf("vars"), "vars are set both here and in " + VARS, "keep them in one file");
        }
    }

    private static Mapping descriptorIn(Path directory) {
        return DbtYaml.read(directory.resolve(DbtPackage.DESCRIPTOR), DbtPackage.DESCRIPTOR);
    }

    /** Returns whether the folder has a {@code dbt_project.yml} that names a profile. */
    public static boolean isIn(Path directory) {
        return descriptorIn(directory).get("profile").isPresent();
    }

    /** Returns the flags of the project in a folder. Older projects keep them in {@code profiles.yml}, which {@code profiles} holds. */
    public static DbtFlags flagsIn(Path directory, Map<String, String> environment, Mapping profiles) {
        return DbtFlags.read(
                environment,
                profiles.mapping("config").overriddenBy(descriptorIn(directory).mapping("flags")),
                DbtYaml.read(Profile.userFolder(environment).resolve(USER_SETTINGS), USER_SETTINGS)
                        .mapping("flags"));
    }

    public DbtFlags flags() {
        return base.flags().given();
    }

    public Notes notes() {
        return base.notes();
    }

    public Path directory() {
        return directory;
    }

    public String name() {
        return descriptor.requiredText("name");
    }

    /** {@code profiles} is what {@code profiles.yml} holds. */
    public Profile profile(Mapping profiles, Optional<String> target) {
        return Profile.read(profiles, profileName(), target, ofProfile::render);
    }

    private String profileName() {
        return flags().text(DbtFlags.Flag.PROFILE).orElse(descriptor.requiredText("profile"));
    }

    public Target target(Profile profile, TemporaryFolder temporary) {
        return Target.of(profile.fields(), directory.toAbsolutePath(), base.environment(), temporary);
    }

    public ProjectReader reader(Optional<Profile> profile) {
        return new DbtLayout(
                directory,
                base,
                DbtYaml.with(
                        profile.map(Profile::visible).orElse(Mapping.empty(Location.NONE)),
                        "profile_name",
                        profileName()),
                fileVars,
                labels);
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
