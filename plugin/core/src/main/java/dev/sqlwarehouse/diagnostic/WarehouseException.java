package dev.sqlwarehouse.diagnostic;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;

/** Mistakes that the user can mend. They are printed without a stack trace. */
public class WarehouseException extends RuntimeException {
    private static final long serialVersionUID = 1L;
    public static final int MOST_PRINTED = 50;

    private final transient List<Problem> problems;

    public WarehouseException(List<Problem> problems) {
        super(describe(problems));
        this.problems = List.copyOf(problems);
    }

    public WarehouseException(Location location, String cause, String fix) {
        this(List.of(new Problem(location, cause, fix)));
    }

    public WarehouseException(String cause, String fix) {
        this(Location.NONE, cause, fix);
    }

    public static WarehouseException of(RuntimeException thrown) {
        return thrown instanceof WarehouseException refusal ? refusal : unexpected(thrown);
    }

    /** Wraps a fault of the plugin's own, so that it is recorded and alerted like any other. It keeps its stack trace. */
    public static WarehouseException unexpected(Throwable bug) {
        var trace = new StringWriter();
        bug.printStackTrace(new PrintWriter(trace));
        return new WarehouseException(
                "the plugin failed unexpectedly: " + trace.toString().strip(), "report this, with the text above");
    }

    public List<Problem> problems() {
        return problems;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }

    private static String describe(List<Problem> problems) {
        String first =
                problems.stream().limit(MOST_PRINTED).map(Problem::toString).collect(joining("\n"));
        int rest = problems.size() - MOST_PRINTED;
        return rest > 0 ? first + "\n... and " + rest + " more" : first;
    }
}
