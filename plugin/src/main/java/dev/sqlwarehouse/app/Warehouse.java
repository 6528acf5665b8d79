package dev.sqlwarehouse.app;

import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.diagnostic.WarehouseException;

/** The way in. A goal that fails throws a {@link WarehouseException} with no secret in it. */
public final class Warehouse {
    private Warehouse() {}

    public static void execute(Goal goal, Invocation invocation) {
        if (invocation.settings().flag(Setting.SKIP)) {
            invocation.log().info("Skipped, because warehouse.skip is set");
            return;
        }
        var secrets = new Secrets();
        try {
            execute(goal, new Workspace(invocation, secrets));
        } catch (WarehouseException failure) {
            throw new WarehouseException(failure.problems().stream()
                    .map(problem ->
                            new Problem(problem.location(), secrets.mask(problem.cause()), secrets.mask(problem.fix())))
                    .toList());
        }
    }

    private static void execute(Goal goal, Workspace workspace) {
        switch (goal) {
            case RUN, SNAPSHOT, SEED, TEST, BUILD -> new BuildGoal(workspace, goal).execute();
            case COMPILE -> ProjectGoals.compile(workspace);
            case LS -> ProjectGoals.list(workspace);
            case SHOW -> new ShowGoal(workspace).execute();
            case DEBUG -> ProjectGoals.debug(workspace);
            case HELP -> ProjectGoals.help(workspace);
        }
    }
}
