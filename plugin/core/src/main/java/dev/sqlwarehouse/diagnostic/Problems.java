package dev.sqlwarehouse.diagnostic;

import java.util.ArrayList;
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

    private final List<String> warnings = new ArrayList<>();

    public void warn(String message) {
        warnings.add(message);
    }

    public List<String> warnings() {
        return List.copyOf(warnings);
    }

    public List<Problem> found() {
        return List.copyOf(found);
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

    public void check(Runnable work) {
        try {
            work.run();
        } catch (WarehouseException refusal) {
            found.addAll(refusal.problems());
        }
    }

    public void throwIfAny() {
        if (!found.isEmpty()) {
            throw new WarehouseException(List.copyOf(found));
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
            warnings.addAll(attempt.problems().warnings);
        }
        return attempts.stream().flatMap(attempt -> attempt.result().stream()).toList();
    }

    public <T, R> List<R> attemptEach(List<T> items, Function<T, R> work) {
        return attemptEach(items, (item, own) -> work.apply(item));
    }
}
