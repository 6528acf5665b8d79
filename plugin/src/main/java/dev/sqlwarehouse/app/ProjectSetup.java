package dev.sqlwarehouse.app;

import dev.sqlwarehouse.app.settings.Setting;
import dev.sqlwarehouse.app.settings.Settings;
import dev.sqlwarehouse.compile.ManifestSelectors;
import dev.sqlwarehouse.compile.ProjectReader;
import dev.sqlwarehouse.dbt.DbtProject;
import dev.sqlwarehouse.dbt.context.Flags;
import dev.sqlwarehouse.dbt.project.NamedSelectors;
import dev.sqlwarehouse.dbt.project.Profile;
import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * Which kind of project a goal works on, and the settings that follow from that.
 *
 * @param settings the given ones, over those of a dbt project's profile
 * @param reader empty for a project in the plugin's own layout
 */
record ProjectSetup(
        String name, Path directory, Settings settings, Optional<DbtProject> dbt, Optional<ProjectReader> reader) {
    static ProjectSetup of(Goal goal, Invocation invocation, Secrets secrets) {
        Settings settings = invocation.settings();
        Path directory = settings.directoryIn(invocation.baseDirectory());
        // Looked for here, so that other projects load nothing of dbt's.
        Optional<DbtProject> dbt = !Files.isRegularFile(directory.resolve(Settings.DBT_PROJECT))
                ? Optional.empty()
                : DbtProject.in(
                        directory,
                        invocation.environment(),
                        settings.vars(),
                        new Flags(
                                goal == Goal.CALL ? "run-operation" : goal.toString(),
                                settings.flag(Setting.FULL_REFRESH)),
                        invocation.clock().instant(),
                        secrets.masking(invocation.log()));
        if (dbt.isEmpty()) {
            if (invocation.project().isEmpty() && goal != Goal.HELP) {
                throw new WarehouseException(
                        "there is no pom.xml here, and no dbt_project.yml that names a profile",
                        "run Maven in the project's folder, or set warehouse.directory to a dbt project");
            }
            return new ProjectSetup(invocation.project(), directory, settings, dbt, Optional.empty());
        }
        if (settings.isChosen(Setting.URL) || goal == Goal.DEPS || goal == Goal.EDITOR || goal == Goal.HELP) {
            return new ProjectSetup(
                    dbt.get().name(),
                    directory,
                    settings,
                    dbt,
                    Optional.of(dbt.get().reader(Optional.empty())));
        }
        Profile profile = dbt.get()
                .profile(
                        invocation.baseDirectory(),
                        settings.isChosen(Setting.TARGET)
                                ? Optional.of(settings.text(Setting.TARGET))
                                : Optional.empty());
        secrets.add(profile.password());
        Map<Setting, String> connection = Map.of(
                Setting.URL,
                dbt.get().url(profile),
                Setting.USER,
                profile.user(),
                Setting.PASSWORD,
                profile.password(),
                Setting.SCHEMA,
                profile.schema(),
                Setting.THREADS,
                profile.threads(),
                Setting.TARGET,
                profile.target());
        return new ProjectSetup(
                dbt.get().name(),
                directory,
                settings.over(connection),
                dbt,
                Optional.of(dbt.get().reader(Optional.of(profile))));
    }

    DbtProject dbtFor(String need) {
        return dbt.orElseThrow(() -> new WarehouseException(
                need + " is for dbt projects, and this is none",
                need.equals("deps") ? "add a package's jar to the plugin's <dependencies>" : "did you mean -Dselect?"));
    }

    ManifestSelectors.Labels labels() {
        return dbt.isEmpty() ? ManifestSelectors.Labels.NONE : dbt.get().labels();
    }

    /** The selector of {@code selectors.yml} that holds, as a function of what the command line's syntax picks. */
    Optional<NodeSelector.Named> namedSelector() {
        if (!settings.isChosen(Setting.SELECTOR)
                && (dbt.isEmpty() || settings.isChosen(Setting.SELECT) || settings.isChosen(Setting.EXCLUDE))) {
            return Optional.empty();
        }
        NamedSelectors selectors = dbtFor("-Dselector").selectors(settings.text(Setting.TARGET));
        return (settings.isChosen(Setting.SELECTOR)
                        ? Optional.of(settings.text(Setting.SELECTOR))
                        : selectors.byDefault())
                .map(chosen -> select -> selectors.pick(chosen, select));
    }

    /** For a goal that uses the folder before, or without, compiling it. */
    Path existingDirectory() {
        if (!Files.isDirectory(directory)) {
            throw new WarehouseException(
                    "there is no folder " + directory, "run Maven in the project's folder, or set warehouse.directory");
        }
        return directory;
    }

    /** For a goal that knows only the plugin's own layout. */
    Path ownDirectoryFor(String goal) {
        if (dbt.isPresent()) {
            throw new WarehouseException(
                    "warehouse:" + goal + " is for projects in the plugin's own layout, and this is a dbt project",
                    "use an editor's support for dbt");
        }
        return existingDirectory();
    }
}
