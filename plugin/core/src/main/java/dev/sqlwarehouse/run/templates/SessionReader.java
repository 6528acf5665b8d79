package dev.sqlwarehouse.run.templates;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.template.WarehouseReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Answers a template's questions on one session. Each is put to the engine once. */
public final class SessionReader implements WarehouseReader {
    private final Session session;
    private final Set<String> selected;
    private final Map<String, String> rowsById;
    private final Predicate<String> isUnbuilt;
    private final Function<Sql, Optional<Map<String, List<Column>>>> shared;
    private final Map<String, List<Column>> columns = new HashMap<>();
    private final Map<String, Result> results = new HashMap<>();

    public SessionReader(Session session) {
        this(session, Set.of(), Map.of(), id -> false, query -> Optional.empty());
    }

    /**
     * {@code rowsById} are read in place of relations, and what {@code isUnbuilt} gives empty lists. {@code shared} has the columns
     * that the whole run knows, for a query whose columns can no longer change.
     */
    SessionReader(
            Session session,
            Set<String> selected,
            Map<String, String> rowsById,
            Predicate<String> isUnbuilt,
            Function<Sql, Optional<Map<String, List<Column>>>> shared) {
        this.session = session;
        this.selected = selected;
        this.rowsById = rowsById;
        this.isUnbuilt = isUnbuilt;
        this.shared = shared;
    }

    @Override
    public List<Column> columns(Sql query) {
        if (query.tablesRead().stream().anyMatch(isUnbuilt)) {
            return List.of();
        }
        return shared.apply(query).orElse(columns).computeIfAbsent(query.fill(rowsById), session::describe);
    }

    @Override
    public Optional<Result> rows(Sql query, int most) {
        if (readsUnbuilt(query, isUnbuilt)) {
            return Optional.of(Result.NONE);
        }
        return Optional.of(results.computeIfAbsent(query.fill(rowsById), sql -> {
            var result = new Result(new ArrayList<>(), new ArrayList<>());
            session.readWithoutWriting(sql, most, found -> {
                result.columns().addAll(found);
                return result.rows()::add;
            });
            return result;
        }));
    }

    /** Returns whether a query has no rows for want of its table. Beside another table, that would be a guess. */
    static boolean readsUnbuilt(Sql query, Predicate<String> isUnbuilt) {
        boolean unbuilt = query.tablesRead().stream().anyMatch(isUnbuilt);
        if (unbuilt && query.tablesRead().size() > 1) {
            throw new WarehouseException(
                    "a template's query reads 'this' with other tables, and this build starts from nothing",
                    "read 'this' only under is_incremental()");
        }
        return unbuilt;
    }

    @Override
    public Set<String> selected() {
        return selected;
    }
}
