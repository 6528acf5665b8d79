package dev.sqlwarehouse.run;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.manifest.config.Hook;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Runs users' own statements, and blames a failure on the line that holds them. */
final class HookRunner {
    private HookRunner() {}

    static void run(Session session, List<Hook> hooks, Predicate<Hook> which) {
        for (Hook hook : hooks.stream().filter(which).toList()) {
            try {
                session.execute(hook.sql().text());
            } catch (DatabaseException failure) {
                if (failure.kind() != DatabaseException.Kind.REJECTED) {
                    throw failure;
                }
                throw new WarehouseException(hook.location(), "a hook failed: " + failure.getMessage(), "");
            }
        }
    }

    /** Runs the work between the hooks, in one transaction with those that ask for it. */
    static <T> T around(Session session, List<Hook> before, List<Hook> after, Supplier<T> work) {
        run(session, before, hook -> !hook.inTransaction());
        Supplier<T> inside = () -> {
            run(session, before, Hook::inTransaction);
            T result = work.get();
            run(session, after, Hook::inTransaction);
            return result;
        };
        T result = Stream.concat(before.stream(), after.stream()).anyMatch(Hook::inTransaction)
                ? session.atomically(inside)
                : inside.get();
        run(session, after, hook -> !hook.inTransaction());
        return result;
    }
}
