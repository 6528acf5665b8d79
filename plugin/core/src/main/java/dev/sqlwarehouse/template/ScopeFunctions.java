package dev.sqlwarehouse.template;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.sql.Referent;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Provides the names whose meaning depends on the node being rendered. */
public final class ScopeFunctions {
    private static final Map<String, Function<Scope, Binding>> BY_NAME = Map.of(
            "ref", scope -> relation("ref(name)", call -> scope.ref(call.text(0))),
            "source", scope -> relation("source(source, table)", call -> scope.source(call.text(0), call.text(1))),
            "stream", scope -> relation("stream(name)", call -> scope.stream(call.text(0))),
            "this", scope -> new Binding.RelationName(scope.self()),
            "run_started_at", scope -> new Binding.Moment(scope.runStartedAt()),
            "is_incremental",
                    scope -> new Binding.Callable(
                            "is_incremental()",
                            call -> new Binding.Data(
                                    Value.Scalar.inferred(Location.NONE, String.valueOf(scope.isIncremental())))));

    private ScopeFunctions() {}

    public static Set<String> names() {
        return BY_NAME.keySet();
    }

    public static Optional<Binding> lookUp(String name, Scope scope) {
        return Optional.ofNullable(BY_NAME.get(name)).map(binding -> binding.apply(scope));
    }

    private static Binding relation(String signature, Function<Call, Referent> body) {
        return new Binding.Callable(signature, call -> new Binding.RelationName(body.apply(call)));
    }
}
