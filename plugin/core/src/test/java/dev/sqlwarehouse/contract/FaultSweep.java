package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.testing.TestProject;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.function.Predicate;

/**
 * Runs a goal again and again, each time with the connection lost one statement later, until a run gets through. After each
 * run, {@code state} must show the rows of the last generation or those of the one before.
 *
 * @param change the SQL that brings the sources to a generation
 * @param expected what {@code state} gives once a generation is published
 */
record FaultSweep(
        TestProject project, String goal, String state, IntFunction<String> change, IntFunction<String> expected) {
    /** Whether the statement that meets the fault takes effect. */
    private enum Fault {
        STATEMENT_LOST,
        REPLY_LOST
    }

    /** {@code points} are the statements to fail in turn. */
    void run(Predicate<String> points) {
        project.keepingOpen(() -> {
            project.sql(change.apply(1));
            project.succeeds(goal);
            project.sql(change.apply(2));
            boolean transactional =
                    project.withSession(session -> session.dialect().hasTransactions());
            // Without transactions, losing a statement leaves what losing the reply to the one before does.
            Tally lostStatements = sweep(2, Fault.STATEMENT_LOST, points, transactional ? Integer.MAX_VALUE : 1);
            Tally lostReplies = sweep(
                    lostStatements.generation,
                    Fault.REPLY_LOST,
                    transactional ? Session.COMMITTED::equals : points,
                    Integer.MAX_VALUE);

            assertThat(lostStatements.keptOldRows)
                    .as("faults that kept the old rows")
                    .isPositive();
            assertThat(lostReplies.leftNewRows)
                    .as("lost replies after the rows were committed")
                    .isPositive();
        });
    }

    private Tally sweep(int firstGeneration, Fault fault, Predicate<String> points, int mostPoints) {
        var tally = new Tally(firstGeneration);
        var fired = new AtomicBoolean(true);
        for (int point = 1; point <= mostPoints && fired.getAndSet(false); point++) {
            var remaining = new AtomicInteger(point);
            project.beforeStatement(statement -> {
                if (points.test(statement) && remaining.decrementAndGet() == 0) {
                    fired.set(true);
                    inject(fault, statement);
                }
            });
            TestProject.Result result = project.attempt(goal);
            String seen = project.rows(state).get(0);
            String what = "%s at statement %d:%n%s".formatted(fault, point, result.output());

            assertThat(result.succeeded() || fired.get()).as(what).isTrue();
            if (seen.equals(expected.apply(tally.generation))) {
                tally.leftNewRows += fired.get() ? 1 : 0;
                project.sql(change.apply(++tally.generation));
            } else {
                assertThat(seen).as(what).isEqualTo(expected.apply(tally.generation - 1));
                assertThat(result.succeeded())
                        .as("a run that published nothing must fail")
                        .isFalse();
                tally.keptOldRows++;
            }
        }
        return tally;
    }

    private void inject(Fault fault, String statement) {
        if (fault == Fault.REPLY_LOST && !statement.equals(Session.COMMITTED)) {
            project.withSession(session -> session.execute(statement));
        }
        throw new DatabaseException(
                new DatabaseException.Diagnosis(DatabaseException.Kind.CONNECTION_LOST, "injected", 0), statement);
    }

    private static final class Tally {
        int generation;
        int keptOldRows;
        int leftNewRows;

        Tally(int generation) {
            this.generation = generation;
        }
    }
}
