package dev.sqlwarehouse.app;

import dev.sqlwarehouse.app.settings.Setting;
import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import java.io.PrintWriter;
import java.io.StringWriter;

/** Runs a goal. A goal that fails throws a {@link WarehouseException} with no secret in it. */
public final class Warehouse {
    private Warehouse() {}

    public static void execute(Goal goal, Invocation invocation) {
        if (invocation.settings().flag(Setting.SKIP)) {
            invocation.log().info("Skipped, because warehouse.skip is set");
            return;
        }
        var secrets = new Secrets();
        try {
            new GoalFactory(goal, invocation, ProjectLoader.Compiler.AFRESH, secrets).execute(goal);
        } catch (WarehouseException failure) {
            throw new WarehouseException(failure.problems().stream()
                    .map(problem ->
                            new Problem(problem.location(), secrets.mask(problem.cause()), secrets.mask(problem.fix())))
                    .toList());
        } catch (RuntimeException bug) {
            var trace = new StringWriter();
            bug.printStackTrace(new PrintWriter(trace));
            String masked = secrets.mask(trace.toString());
            throw masked.equals(trace.toString()) ? bug : new IllegalStateException(masked);
        }
    }
}
