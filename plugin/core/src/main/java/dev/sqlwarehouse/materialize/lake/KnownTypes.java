package dev.sqlwarehouse.materialize.lake;

import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.stored.Fingerprint;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Answers from a dynamic table's position what its last refresh asked about types, and keeps what this one asks. */
public final class KnownTypes {
    private final Map<String, List<Column>> before;
    private final Map<String, List<Column>> asked = new TreeMap<>();

    public KnownTypes(Map<String, List<Column>> before) {
        this.before = before;
    }

    /** The {@code question} must hold all that the answer depends on. */
    public List<Column> answer(String question, Supplier<List<Column>> engine) {
        String key = Fingerprint.of(question).substring(0, 16);
        List<Column> columns =
                Optional.ofNullable(asked.getOrDefault(key, before.get(key))).orElseGet(engine);
        if (columns.stream()
                .map(Column::type)
                .allMatch(type -> SqlType.parse(type.standardName()).equals(type))) {
            asked.put(key, columns);
        }
        return columns;
    }

    public Map<String, List<Column>> asked() {
        return asked;
    }
}
