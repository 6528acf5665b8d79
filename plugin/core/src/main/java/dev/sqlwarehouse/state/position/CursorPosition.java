package dev.sqlwarehouse.state.position;

import dev.sqlwarehouse.stored.Fields;
import java.util.Optional;

/** Says how far a table has been read by its cursor: up to {@code value}, if any row had one, and so many {@code rows}. */
public record CursorPosition(Optional<String> value, long rows) {
    static CursorPosition decode(Fields fields) {
        return new CursorPosition(fields.optional("cursor"), fields.number("rows"));
    }

    Fields encode() {
        return new Fields().put("cursor", value.orElse("")).put("rows", rows);
    }
}
