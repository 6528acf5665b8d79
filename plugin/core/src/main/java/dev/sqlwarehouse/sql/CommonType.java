package dev.sqlwarehouse.sql;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Lists the types beyond {@link SqlType}'s own that most databases and file formats have, each under a name of its own. */
public enum CommonType {
    BINARY("varbinary", "blob|bytea|varbinary"),
    UUID("uuid", "uuid"),
    TIME("time", "time(\\([0-6]\\))?( without time zone)?"),
    JSON("json", "jsonb?");

    private final String usualName;
    private final String names;

    CommonType(String usualName, String names) {
        this.usualName = usualName;
        this.names = names;
    }

    public static Optional<CommonType> of(SqlType type) {
        return Stream.of(values())
                .filter(common -> type instanceof SqlType.Other
                        && type.standardName().toLowerCase(Locale.ROOT).matches(common.names))
                .findFirst();
    }

    public SqlType type() {
        return new SqlType.Other(usualName);
    }

    public boolean is(SqlType type) {
        return of(type).equals(Optional.of(this));
    }
}
