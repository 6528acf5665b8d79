package dev.sqlwarehouse.app;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.api.Setting;
import dev.sqlwarehouse.app.settings.Settings;
import dev.sqlwarehouse.change.Sandbox;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.manifest.Manifest;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Works out, before a goal starts, what its sandbox is to build and what to read from the base. */
final class SandboxSetup {
    private SandboxSetup() {}

    /** The result is empty for a goal that does not need to know. */
    static Optional<Sandbox> open(
            Goal goal, Settings settings, ProjectLoader project, Connector connector, String base) {
        if (goal == Goal.INGEST || goal == Goal.WATCH) {
            throw new WarehouseException(
                    "warehouse:" + goal + " does not go with -Dbase, since no pipe runs in a sandbox",
                    "use warehouse:build");
        }
        if (settings.flag(Setting.DEFER)) {
            throw new WarehouseException(
                    "-Ddefer does not go with -Dbase",
                    "leave it out: a sandbox reads from its base whatever it does not build");
        }
        if (Set.of(Goal.HELP, Goal.EDITOR, Goal.DEPS, Goal.DEBUG, Goal.RETRY, Goal.DEV)
                        .contains(goal)
                || (goal == Goal.PRUNE && settings.flag(Setting.ALL))) {
            return Optional.empty();
        }
        // The goal's own compilation tells the warnings.
        Manifest own = connector.warmingUp(() -> project.compile(Map.of()).manifest());
        try (Database database = connector.read()) {
            return Optional.of(database.withSession(
                    session -> new Sandbox(session, own, project.settings().schema(), base)));
        }
    }
}
