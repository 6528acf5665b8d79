package dev.sqlwarehouse.app;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.api.Setting;
import dev.sqlwarehouse.app.settings.Settings;
import dev.sqlwarehouse.compile.ManifestSelectors;
import dev.sqlwarehouse.compile.ProjectReader;
import dev.sqlwarehouse.dbt.DbtProject;
import dev.sqlwarehouse.dbt.project.NamedSelectors;
import dev.sqlwarehouse.dbt.project.WarningRules;
import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.DefaultZone;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.graph.Selector;
import dev.sqlwarehouse.sql.TimeZones;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;

/**
 * Holds which kind of project a goal works on, and the settings that follow from that.
 *
 * @param settings the given ones, over those of a dbt project's profile
 * @param reader empty for a project in the plugin's own layout
 */
record ProjectSetup(
        Goal goal,
        String name,
        Path directory,
        Settings settings,
        Optional<DbtProject> dbt,
        Optional<ProjectReader> reader,
        Optional<ZoneId> profileZone) {
    static ProjectSetup of(Goal goal, Invocation invocation, Secrets secrets) {
        Settings settings = invocation.settings();
        Path directory = settings.directoryIn(invocation.baseDirectory());
        // Looked for here, so that other projects load nothing of dbt's.
        if (Files.isRegularFile(directory.resolve(Settings.DBT_PROJECT)) && DbtProject.isIn(directory)) {
            return DbtSetup.of(goal, invocation, directory, secrets);
        }
        if (invocation.project().isEmpty() && goal != Goal.HELP) {
            throw new WarehouseException(
                    "there is no pom.xml here, and no dbt_project.yml that names a profile",
                    "run Maven in the project's folder, or set warehouse.directory to a dbt project");
        }
        return new ProjectSetup(
                goal, invocation.project(), directory, settings, Optional.empty(), Optional.empty(), Optional.empty());
    }

    /** Returns the zone of the run's sessions. It is empty for a dbt project where only the server can tell the zone of dbt's. */
    Optional<ZoneId> zone(Dialect dialect) {
        return settings.timeZone()
                .or(() -> dbt.isEmpty() ? Optional.of(TimeZones.UTC) : profileZone)
                .or(() -> dialect.serverZone().isPresent()
                        ? Optional.empty()
                        : Optional.of(DefaultZone.named(ZoneId.systemDefault().getId())));
    }

    DbtProject dbtFor(String need, String fix) {
        return dbt.orElseThrow(() -> new WarehouseException(need + " is for dbt projects, and this is none", fix));
    }

    ManifestSelectors.Labels labels() {
        return dbt.isEmpty() ? ManifestSelectors.Labels.NONE : dbt.get().labels();
    }

    /** Returns what a dbt project's selector and flags leave of a selection. */
    NodeSelector.Narrowing narrowing() {
        boolean chosen = settings.isChosen(Setting.SELECTOR);
        if (dbt.isEmpty() && !chosen) {
            return (manifest, selector, select, exclude) -> selector.select(select, exclude);
        }
        DbtProject project = dbtFor("-Dselector", "did you mean -Dselect?");
        NamedSelectors selectors = !chosen && (settings.isChosen(Setting.SELECT) || settings.isChosen(Setting.EXCLUDE))
                ? NamedSelectors.NONE
                : project.selectors(settings.text(Setting.TARGET));
        Optional<String> named = chosen ? Optional.of(settings.text(Setting.SELECTOR)) : selectors.byDefault();
        return (manifest, selector, select, exclude) -> {
            Selector strict = selector.taking(project.flags().indirectSelection());
            Selector tolerant = strict.tolerating(problem -> project.notes()
                    .warn(WarningRules.Warning.UNMATCHED_SELECTOR, problem.location(), problem.cause(), problem.fix()));
            Set<String> kept = new LinkedHashSet<>(strict.select(select, tolerant, exclude));
            named.ifPresent(name -> kept.retainAll(selectors.pick(name, tolerant)));
            return DbtSetup.narrowed(kept, manifest, project, goal);
        };
    }

    /** Returns the folder to a goal that uses it before compiling, or without. */
    Path existingDirectory() {
        if (!Files.isDirectory(directory)) {
            throw new WarehouseException(
                    "there is no folder " + directory, "run Maven in the project's folder, or set warehouse.directory");
        }
        return directory;
    }

    /** Returns the folder to a goal that knows only the plugin's own layout. */
    Path ownDirectoryFor(String word) {
        if (dbt.isPresent()) {
            throw new WarehouseException(
                    "warehouse:" + word + " is for projects in the plugin's own layout, and this is a dbt project",
                    "use an editor's support for dbt");
        }
        return existingDirectory();
    }
}
