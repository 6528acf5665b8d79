package dev.sqlwarehouse.state.position;

import dev.sqlwarehouse.stored.Fields;
import java.math.BigInteger;
import java.util.Optional;

/** Says how far a consumer has read a stream. A stream that compares has its rows in a side table, and no {@code cursor}. Its input's {@code log} may spare it the comparison. */
public record StreamPosition(
        Method method, Optional<CursorPosition> cursor, Optional<Checksums> checksums, Optional<InputPosition> log) {
    private static final String BY = " by ";
    private static final String COMPARISON = "comparison";

    /** Names the node that the stream reads, and its cursor column unless it is compared. */
    public record Method(String inputId, Optional<String> cursorColumn) {
        public String describe() {
            return inputId + BY + cursorColumn.orElse(COMPARISON);
        }

        private static Method decode(String stored) {
            int split = stored.lastIndexOf(BY);
            Optional<String> column = Optional.of(stored.substring(split + BY.length()));
            return new Method(stored.substring(0, split), column.filter(name -> !name.equals(COMPARISON)));
        }
    }

    /** Holds digests of the input's columns, of all cursor values read, and of the rows at the last one. */
    public record Checksums(String columns, BigInteger cursorValues, BigInteger lastRows) {}

    static StreamPosition decode(Fields fields) {
        return new StreamPosition(
                Method.decode(fields.text("method")),
                fields.flag("rows") ? Optional.of(CursorPosition.decode(fields)) : Optional.empty(),
                fields.optional("sum of cursors")
                        .map(sum -> new Checksums(
                                fields.text("shape"), new BigInteger(sum), new BigInteger(fields.text("last rows")))),
                InputPosition.decode(fields.nested("log")));
    }

    Fields encode() {
        Fields fields = cursor.map(CursorPosition::encode).orElseGet(Fields::new);
        checksums.ifPresent(sums -> fields.put("shape", sums.columns)
                .put("sum of cursors", sums.cursorValues.toString())
                .put("last rows", sums.lastRows.toString()));
        log.ifPresent(position -> fields.put("log", position.encode()));
        return fields.put("method", method.describe());
    }
}
