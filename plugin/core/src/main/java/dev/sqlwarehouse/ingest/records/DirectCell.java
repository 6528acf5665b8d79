package dev.sqlwarehouse.ingest.records;

import dev.sqlwarehouse.engine.load.CsvOut;
import dev.sqlwarehouse.ingest.values.PlainSpelling;
import dev.sqlwarehouse.project.CsvOptions;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.sql.Widening;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/** Passes one column's values from a file's bytes to an engine's loader. Only one that is not plainly spelled becomes a string. */
final class DirectCell {
    private enum Kind {
        TEXT,
        NUMBER,
        BOOLEAN,
        DATE,
        TIMESTAMP,
        ZONED,
        CONVERTED
    }

    private static final byte[] UTC = "+00".getBytes(StandardCharsets.US_ASCII);

    private final FieldConverter converter;
    private final boolean commaIsUsual;
    private final Kind kind;
    private final List<byte[]> nullValues;
    private final boolean quotedNull;
    private final int longestText;
    private final int mostWhole;
    private final int mostFraction;
    private final int mostDigits;
    private final byte[] zoned = new byte[40];

    DirectCell(RecordShape.Slot slot, SqlType type, CsvOptions options, boolean commaIsUsual) {
        this.converter = slot.converter();
        this.commaIsUsual = commaIsUsual;
        this.kind = slot.field().epoch().isPresent() || slot.field().unit().isPresent()
                ? Kind.CONVERTED
                : kindOf(type, options);
        this.nullValues = options.nullValues().stream()
                .map(text -> text.getBytes(StandardCharsets.UTF_8))
                .toList();
        this.quotedNull = options.nullValues().stream().anyMatch(text -> text.contains("\""));
        this.longestText = type instanceof SqlType.Text text ? text.length() : 0;
        this.mostDigits =
                type instanceof SqlType.Floating floating ? (floating.bits() == 32 ? 6 : 15) : SqlType.UNBOUNDED;
        this.mostWhole = type instanceof SqlType.Whole whole
                ? whole.digits() - 1
                : type instanceof SqlType.Decimal decimal ? decimal.precision() - decimal.scale() : mostDigits;
        // Where a comma may be the separator, a point may mark thousands.
        boolean pointIsSure =
                options.decimalSeparator().map(separator -> separator == '.').orElse(!commaIsUsual);
        this.mostFraction = type instanceof SqlType.Timestamp time
                ? time.precision()
                : type instanceof SqlType.Whole || !pointIsSure
                        ? 0
                        : type instanceof SqlType.Decimal decimal ? decimal.scale() : mostDigits;
    }

    private static Kind kindOf(SqlType type, CsvOptions options) {
        if (Widening.isTemporal(type) && options.dateFormat().isEmpty()) {
            return type instanceof SqlType.Timestamp time ? (time.zoned() ? Kind.ZONED : Kind.TIMESTAMP) : Kind.DATE;
        }
        if (type instanceof SqlType.Text) {
            return Kind.TEXT;
        }
        return Widening.isNumber(type) ? Kind.NUMBER : type instanceof SqlType.Bool ? Kind.BOOLEAN : Kind.CONVERTED;
    }

    /** Takes text as people spell it, in valid UTF-8 without NUL, with any quote in it doubled. */
    void text(byte[] bytes, int from, int to, CsvOut out) throws BadRecord {
        if ((!nullValues.isEmpty() && mayMeanNull(bytes, from, to)) || !passes(bytes, from, to, out)) {
            out.text(converter.fromText(
                    new String(bytes, from, to - from, StandardCharsets.UTF_8).replace("\"\"", "\""), commaIsUsual));
        }
    }

    /** Takes a JSON number or boolean. */
    void literal(byte[] bytes, int from, int to, CsvOut out) throws BadRecord {
        if (!passes(bytes, from, to, out)) {
            out.text(converter.fromTyped(new String(bytes, from, to - from, StandardCharsets.US_ASCII)));
        }
    }

    /** Spaces around it would be trimmed first, and its quotes are still doubled. */
    private boolean mayMeanNull(byte[] bytes, int from, int to) {
        boolean found = quotedNull || from == to || bytes[from] <= ' ' || bytes[to - 1] <= ' ';
        for (int index = 0; !found && index < nullValues.size(); index++) {
            found = Arrays.equals(bytes, from, to, nullValues.get(index), 0, nullValues.get(index).length);
        }
        return found;
    }

    private boolean passes(byte[] bytes, int from, int to, CsvOut out) {
        if (kind == Kind.TEXT) {
            if (to - from <= longestText) {
                out.quoted(bytes, from, to);
            }
            return to - from <= longestText;
        }
        if (kind == Kind.TIMESTAMP || kind == Kind.ZONED) {
            return passesTime(bytes, from, to > from && bytes[to - 1] == 'Z' ? to - 1 : to, out);
        }
        boolean plain = kind == Kind.NUMBER
                ? PlainSpelling.isNumber(bytes, from, to, mostWhole, mostFraction, mostDigits)
                : kind == Kind.BOOLEAN
                        ? PlainSpelling.isBoolean(bytes, from, to)
                        : kind == Kind.DATE && PlainSpelling.isDate(bytes, from, to);
        if (plain) {
            out.bare(bytes, from, to);
        }
        return plain;
    }

    private boolean passesTime(byte[] bytes, int from, int to, CsvOut out) {
        if (!PlainSpelling.isTimestamp(bytes, from, to, Math.min(mostFraction, 6))) {
            return false;
        }
        if (kind == Kind.ZONED) {
            System.arraycopy(bytes, from, zoned, 0, to - from);
            System.arraycopy(UTC, 0, zoned, to - from, UTC.length);
            out.bare(zoned, 0, to - from + UTC.length);
        } else {
            out.bare(bytes, from, to);
        }
        return true;
    }

    static void requireUtf8(byte[] bytes, int from, int to) {
        if (new String(bytes, from, to - from, StandardCharsets.UTF_8).indexOf('\ufffd') >= 0) {
            throw new NotClean("it may not be UTF-8");
        }
    }
}
