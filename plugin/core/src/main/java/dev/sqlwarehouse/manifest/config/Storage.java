package dev.sqlwarehouse.manifest.config;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.engine.dialect.TableOptions;
import dev.sqlwarehouse.project.ColumnDefinition;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.stored.StoredText;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Says where a node is kept, and what is applied along with its rows.
 *
 * @param reachesOutside whether building it changes something beyond this warehouse, so that it is not built
 *     automatically as a missing ancestor
 * @param grants roles by privilege
 * @param comments by column; the one under the empty name is the relation's own
 */
public record Storage(
        Relation relation,
        boolean reachesOutside,
        TableOptions options,
        Hooks hooks,
        Hooks incrementalHooks,
        Map<String, List<String>> grants,
        Map<String, String> comments,
        Contract contract) {
    /** A test has no relation of its own. */
    public static final Storage NOWHERE = at(new Relation("", ""), false, TableOptions.NONE);

    /** Holds what a node promises its readers. It has no columns where it is not enforced. */
    public record Contract(List<ColumnDefinition> columns, boolean ordered, List<Constraint> constraints) {}

    public static Storage at(Relation relation, boolean reachesOutside, TableOptions options) {
        return new Storage(
                relation,
                reachesOutside,
                options,
                Hooks.NONE,
                Hooks.NONE,
                Map.of(),
                Map.of(),
                new Contract(List.of(), false, List.of()));
    }

    /** Returns what the config as written does not show. It is part of stored fingerprints. */
    public Sql signature() {
        List<String> columns = contract.columns.stream()
                .map(column -> column.name() + StoredText.optional(column.dataType()))
                .toList();
        return Sql.concat(
                hooks.sql(),
                Sql.of(StoredText.map(comments) + StoredText.list(columns)),
                Sql.of(contract.constraints.stream()
                        .map(rule -> rule.describe() + rule.name().orElse(""))
                        .collect(joining())));
    }

    /** Returns the hooks as {@code is_incremental()} makes them. */
    public Hooks hooks(boolean incremental) {
        return incremental ? incrementalHooks : hooks;
    }

    /** Returns the hooks of a full build, and then those of an incremental one. */
    public Stream<Hook> allHooks() {
        return Stream.concat(hooks.all(), incrementalHooks.all());
    }

    public Storage withHooks(Hooks full, Hooks incremental) {
        return new Storage(relation, reachesOutside, options, full, incremental, grants, comments, contract);
    }
}
