package dev.sqlwarehouse.template.jinja;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.template.TemplateLimits;
import dev.sqlwarehouse.template.TimeBudget;
import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.Undefined;
import dev.sqlwarehouse.template.jinja.python.Unsupported;
import dev.sqlwarehouse.template.jinja.python.Work;
import java.time.DateTimeException;
import java.time.Duration;
import java.util.ConcurrentModificationException;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.PatternSyntaxException;

/** Represents one rendering, with all the macros that it calls: where it is, and how long it may go on. */
public final class Run {
    /** This is the file of macros that no user wrote, and so is never blamed. */
    public static final String BUILT_IN = "(built in)";

    private static final int MOST_CALLS_DEEP = 100;

    /** Provides what a template's surroundings give it. */
    public interface Context {
        /** Returns the value of a name that the template in {@code file} has not set itself. */
        Optional<Py> lookUp(String name, String file);

        /** Returns what comes of calling something undefined, or of asking for a part of it. */
        default Py use(Undefined missing) {
            throw missing.misuse("");
        }

        /** Returns the time that does not count towards the limit. */
        default Duration waited() {
            return Duration.ZERO;
        }
    }

    /** Marks a failure that knows its place. */
    private static final class Placed extends WarehouseException {
        private static final long serialVersionUID = 1L;

        Placed(Location location, String cause, String fix) {
            super(location, cause, fix);
        }
    }

    private final Context context;
    private final TimeBudget budget = new TimeBudget();
    private Location place = Location.NONE;
    private Location outermost = Location.NONE;
    private int depth;

    public Run(Context context) {
        this.context = context;
    }

    /** Returns the line that is being run. */
    public Location place() {
        return place;
    }

    public void allowMore(Duration time) {
        budget.extendBy(time);
    }

    /** Returns whether the template itself is being run, and no macro. */
    public boolean isOutsideMacros() {
        return depth == 0;
    }

    private void checkTime() {
        if (budget.isSpentBy(Thread.currentThread(), context.waited())) {
            throw TemplateLimits.tooSlow(Location.NONE);
        }
    }

    void reach(Location location) {
        if (!location.path().equals(BUILT_IN)) {
            place = location;
            outermost = depth == 0 || outermost.equals(Location.NONE) ? location : outermost;
        }
        Work.spend(16);
    }

    Py lookUp(String name, String file) {
        return context.lookUp(name, file).or(() -> GlobalFunctions.named(name)).orElseGet(() -> Undefined.named(name));
    }

    Py use(Undefined missing) {
        return context.use(missing);
    }

    /** Runs a macro's body, or a template within another. */
    Py nested(Supplier<Py> work) {
        if (depth == MOST_CALLS_DEEP) {
            throw new WarehouseException(
                    "macros call each other past the limit of " + MOST_CALLS_DEEP + " levels",
                    "look for one that calls itself without an end");
        }
        Location caller = place;
        depth++;
        try {
            Py result = work.get();
            place = caller;
            return result;
        } finally {
            depth--;
        }
    }

    /** Runs the work, and gives any failure the file and line at which it came. */
    public <T> T blaming(Location origin, Supplier<T> work) {
        if (place.equals(Location.NONE)) {
            reach(origin);
        }
        try {
            return Work.counting(this::checkTime, work);
        } catch (Unsupported.Refusal absent) {
            Problem problem = absent.problems().get(0);
            throw problem.location().equals(Location.NONE)
                    ? new Unsupported.Refusal(place, traced(problem.cause()), problem.fix())
                    : absent;
        } catch (WarehouseException failure) {
            Problem problem = failure.problems().get(0);
            boolean brokeOff =
                    failure instanceof DatabaseException refusal && refusal.kind() != DatabaseException.Kind.REJECTED;
            throw brokeOff || failure instanceof Placed || !problem.location().equals(Location.NONE)
                    ? failure
                    : placed(problem.cause(), problem.fix());
        } catch (DateTimeException | ArithmeticException | PatternSyntaxException invalid) {
            throw placed(String.valueOf(invalid.getMessage()), "");
        } catch (ConcurrentModificationException changed) {
            throw placed("a list or a dict was changed while it was being read", "work on a copy");
        } catch (Macro.Returned outside) {
            throw placed("return is used outside a macro", "");
        } catch (StackOverflowError tooDeep) {
            throw placed("the template nests past the limit of the Java stack", "flatten it");
        } catch (OutOfMemoryError full) {
            throw placed(
                    "the template's values fill the memory", "keep fewer or shorter ones, or give Java more with -Xmx");
        }
    }

    private WarehouseException placed(String cause, String fix) {
        return new Placed(place, traced(cause), fix);
    }

    private String traced(String cause) {
        return cause + (outermost.path().equals(place.path()) ? "" : " (reached from " + outermost + ")");
    }
}
