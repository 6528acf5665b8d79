package dev.sqlwarehouse.analysis.lineage;

import dev.sqlwarehouse.analysis.lineage.Projection.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** What a column's name means within one SELECT. A name with two possible meanings has an unknown origin. */
final class ColumnScope {

    private record Input(String alias, Projection columns) {}

    private final Optional<ColumnScope> outer;
    private final List<Input> inputs = new ArrayList<>();
    private final Map<String, Origin> joinedOn = new LinkedHashMap<>();
    private final Map<String, Origin> aliases = new HashMap<>();

    ColumnScope(Optional<ColumnScope> outer) {
        this.outer = outer;
    }

    void addInput(String alias, Projection columns) {
        inputs.add(new Input(alias, columns));
    }

    /** A column of USING, which both sides have and which counts as one. */
    void addJoined(String name, Origin origin) {
        joinedOn.put(name, origin);
    }

    /** An output that later expressions may name. */
    void addAlias(String name, Origin origin) {
        aliases.put(name, origin);
    }

    private Optional<Origin> alias(String name) {
        return Optional.ofNullable(aliases.get(name));
    }

    /** The parts of a dotted name: a table and a column, or a column and the fields of its struct. */
    Origin resolve(List<String> parts) {
        for (int index = 0; index + 1 < parts.size(); index++) {
            Optional<Projection> table = table(parts.get(index));
            if (table.isPresent()) {
                Origin column = table.get().originOf(parts.get(index + 1)).orElse(Origin.UNKNOWN);
                return index + 2 == parts.size() ? column : column.computed().through(String.join(".", parts));
            }
        }
        Origin column = resolve(parts.get(0));
        return parts.size() == 1 ? column : column.computed().through(String.join(".", parts));
    }

    Origin resolve(String name) {
        return find(name).orElse(Origin.UNKNOWN);
    }

    private Optional<Origin> find(String name) {
        return listed(name).or(() -> {
            Optional<Origin> possible = unlisted(inputs).map(origin -> origin.apply(name));
            Optional<Origin> otherwise = alias(name)
                    .or(() -> table(name).map(Projection::wholeRow))
                    .or(() -> outer.flatMap(scope -> scope.find(name)));
            if (possible.isEmpty() || otherwise.isEmpty()) {
                return possible.or(() -> otherwise);
            }
            boolean sameInputs = possible.get().inputs().equals(otherwise.get().inputs());
            return Optional.of(sameInputs ? possible.get().or(otherwise.get()) : Origin.UNKNOWN);
        });
    }

    private Optional<Origin> listed(String name) {
        return Optional.ofNullable(joinedOn.get(name))
                .or(() -> inputs.stream()
                        .flatMap(input -> input.columns().listed(name).stream())
                        .reduce((first, second) -> Origin.UNKNOWN));
    }

    private static Optional<Function<String, Origin>> unlisted(List<Input> among) {
        return among.stream()
                .flatMap(input -> input.columns().unlisted().stream())
                .reduce((first, second) -> name -> Origin.UNKNOWN);
    }

    /** What {@code alias.*} gives. */
    Optional<Projection> table(String alias) {
        return inputs.stream()
                .filter(input -> input.alias().equals(alias))
                .map(Input::columns)
                .findFirst()
                .or(() -> outer.flatMap(scope -> scope.table(alias)));
    }

    /** What {@code *} gives. Engines put the columns of USING in different places. */
    Projection everything() {
        Set<String> seen = new HashSet<>();
        List<Field> fields = Stream.concat(
                        inputs.stream().flatMap(input -> input.columns().fields().stream()),
                        joinedOn.keySet().stream().map(name -> new Field(name, Origin.UNKNOWN)))
                .filter(field -> !joinedOn.containsKey(field.name()) || seen.add(field.name()))
                .map(field -> new Field(field.name(), joinedOn.getOrDefault(field.name(), field.origin())))
                .toList();
        return new Projection(
                fields,
                unlisted(inputs),
                joinedOn.isEmpty()
                        && inputs.stream().allMatch(input -> input.columns().positional()),
                Origin.computedFrom(
                        inputs.stream().map(input -> input.columns().rows()).toList()));
    }
}
