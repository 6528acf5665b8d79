package dev.sqlwarehouse.api;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.report.TerminalText;
import java.util.List;

/** A job has failed, or could not start. Its message says why in full, and holds no secret. */
public final class GoalException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /**
     * Describes one mistake.
     *
     * @param file the project's file that holds it, or empty
     * @param line the line in that file, or 0
     * @param cause what is wrong
     * @param fix what to do about it, or empty where the cause says it all
     */
    public record Problem(String file, int line, String cause, String fix) {}

    private final transient List<Problem> problems;
    private final transient JobResult result;

    /** Says whether any work was begun. */
    private final boolean started;

    /** Makes the failure of a job that could not start, for a program that prepares jobs. */
    public GoalException(String cause, String fix) {
        this(new WarehouseException(cause, fix), new JobResult(List.of(), ""), false);
    }

    GoalException(WarehouseException failure, JobResult result, boolean started) {
        super(TerminalText.inert(failure.getMessage()));
        this.problems = failure.problems().stream()
                .map(problem -> new Problem(
                        problem.location().path(), problem.location().line(), problem.cause(), problem.fix()))
                .toList();
        this.result = result;
        this.started = started;
    }

    /** Returns false where nothing ran, as after a mistake in the project or a refused login. */
    public boolean started() {
        return started;
    }

    /** Returns the mistakes. Those of single nodes are in the {@link #result}. */
    public List<Problem> problems() {
        return problems;
    }

    /** Returns what the job did before it ended, with each node that failed. */
    public JobResult result() {
        return result;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
