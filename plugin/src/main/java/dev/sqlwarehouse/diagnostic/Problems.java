package dev.sqlwarehouse.diagnostic;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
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
}
