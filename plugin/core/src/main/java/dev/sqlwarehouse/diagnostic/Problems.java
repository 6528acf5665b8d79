package dev.sqlwarehouse.diagnostic;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/** Gathers mistakes and warnings, so that one run reports all of them. */
public final class Problems {
    private final Set<Problem> found = new LinkedHashSet<>();

    private final Set<Problem> ofUnreadValues = new HashSet<>();
    private final List<String> warnings = new ArrayList<>();

    public void warn(String message) {
        warnings.add(message);
    }

    public List<String> warnings() {
        return List.copyOf(warnings);
    }

    public List<Problem> found() {
        return found.stream()
                .filter(problem -> ofUnreadValues.contains(problem)
                        || ofUnreadValues.stream()
                                .noneMatch(first -> first.location().equals(problem.location())))
                .toList();
    }

    public void add(Location location, String cause, String fix) {
        found.add(new Problem(location, cause, fix));
    }

    /** Returns the work's result, or records why it was refused. */
    public <T> Optional<T> attempt(Supplier<T> work) {
        try {
            return Optional.of(work.get());
        } catch (WarehouseException refusal) {
            found.addAll(refusal.problems());
            return Optional.empty();
        }
    }

    /** As {@link #attempt}, for a value that later checks will see in its raw form. What they say of its line only follows from this, and is left out. */
    public <T> Optional<T> attemptToRead(Supplier<T> value) {
        var own = new Problems();
        Optional<T> read = own.attempt(value);
        found.addAll(own.found);
        ofUnreadValues.addAll(own.found);
        return read;
    }

    public void check(Runnable work) {
        try {
            work.run();
        } catch (WarehouseException refusal) {
            found.addAll(refusal.problems());
        }
    }

    public void throwIfAny() {
        if (!found.isEmpty()) {
            throw new WarehouseException(found());
        }
    }

    /** Attempts the work for each item, on every core. Results, mistakes and warnings keep the items' order. */
    public <T, R> List<R> attemptEach(List<T> items, BiFunction<T, Problems, R> work) {
        record Attempt<R>(Optional<R> result, Problems problems) {}
        List<Attempt<R>> attempts = items.parallelStream()
                .map(item -> {
                    var own = new Problems();
                    return new Attempt<>(own.attempt(() -> work.apply(item, own)), own);
                })
                .toList();
        for (Attempt<R> attempt : attempts) {
            found.addAll(attempt.problems().found);
            ofUnreadValues.addAll(attempt.problems().ofUnreadValues);
            warnings.addAll(attempt.problems().warnings);
        }
        return attempts.stream().flatMap(attempt -> attempt.result().stream()).toList();
    }

    public <T, R> List<R> attemptEach(List<T> items, Function<T, R> work) {
        return attemptEach(items, (item, own) -> work.apply(item));
    }
}
