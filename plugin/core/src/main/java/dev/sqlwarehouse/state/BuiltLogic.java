package dev.sqlwarehouse.state;

import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.sql.SqlText;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Stores the versions of nodes that have been built. One that is not recorded counts as unknown, so no row depends on this. */
public record BuiltLogic(StateSchema state, Dialect dialect) {
    private static final int MOST_ASKED_AT_ONCE = 1000;

    /** Returns those of the wanted versions that are recorded. {@code fingerprints} are by node id, and so is the result. */
    public Map<String, NodeLogic> read(Map<String, String> fingerprints, Function<String, List<Row>> query) {
        Map<String, NodeLogic> found = new HashMap<>();
        List<String> wanted =
                fingerprints.values().stream().map(SqlText::literal).toList();
        for (int from = 0; state.has(StateTable.DEFINITIONS) && from < wanted.size(); from += MOST_ASKED_AT_ONCE) {
            String some = String.join(", ", wanted.subList(from, Math.min(wanted.size(), from + MOST_ASKED_AT_ONCE)));
            query
                    .apply("select node_id, fingerprint, content from " + name(StateTable.DEFINITIONS)
                            + " where fingerprint in (" + some + ")")
                    .stream()
                    .filter(row -> row.text(1).equals(fingerprints.get(row.text(0))))
                    .forEach(row -> found.put(row.text(0), NodeLogicCodec.decode(row.text(1), row.text(2))));
        }
        return found;
    }

    /** Records those of the nodes that are not recorded as they are now. */
    public void record(Session session, Manifest manifest, List<Buildable> nodes, Secrets secrets) {
        Set<String> known = new HashSet<>(state.read(
                session,
                StateTable.DEFINITIONS,
                (row, context) -> row.getString(1) + " " + row.getString(2),
                "select node_id, fingerprint from %s"));
        state.append(
                session,
                StateTable.DEFINITIONS,
                nodes.stream()
                        .filter(node ->
                                !known.contains(node.id() + " " + node.info().fingerprint()))
                        .map(node -> Arrays.<@Nullable String>asList(
                                node.id(),
                                node.info().fingerprint(),
                                NodeLogicCodec.encode(NodeLogic.of(manifest, node), secrets)))
                        .toList());
    }

    /** Takes in another warehouse's versions, for tables that are copied from there. */
    public void adopt(Session session, BuiltLogic other) {
        if (other.state.has(StateTable.DEFINITIONS)) {
            session.execute(
                    "insert into %1$s select * from %2$s where fingerprint not in (select fingerprint from %1$s)"
                            .formatted(
                                    dialect.name(state.ensure(session, StateTable.DEFINITIONS)),
                                    other.name(StateTable.DEFINITIONS)));
        }
    }

    /** Deletes the versions that the run history no longer has. */
    public void trim(Session session) {
        if (state.has(StateTable.DEFINITIONS)) {
            session.execute("delete from %s where fingerprint not in (select fingerprint from %s)"
                    .formatted(name(StateTable.DEFINITIONS), name(StateTable.NODE_RUNS)));
        }
    }

    private String name(StateTable table) {
        return dialect.name(table.in(state.name()));
    }
}
