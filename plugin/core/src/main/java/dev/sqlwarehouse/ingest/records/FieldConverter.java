package dev.sqlwarehouse.ingest.records;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.ingest.values.CellConverter;
import dev.sqlwarehouse.ingest.values.Cells;
import dev.sqlwarehouse.ingest.values.DateSpelling;
import dev.sqlwarehouse.ingest.values.ParsedNumber;
import dev.sqlwarehouse.ingest.values.UnitNumber;
import dev.sqlwarehouse.project.CsvOptions;
import dev.sqlwarehouse.project.pipe.PipeField;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.sql.Widening;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Converts one column of a pipe. A pipe reads a record once, so it refuses a spelling that only other rows could settle. */
final class FieldConverter {
    private static final Pattern GROUPED_OR_DECIMAL = Pattern.compile("[-+]?[1-9]\\d{0,2}\\.\\d{3}");
    private static final Pattern UUID_TEXT = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private static final Pattern HUGE_EXPONENT = Pattern.compile("[eE][-+]?0*[1-9]\\d{4}");
    private static final JsonFactory JSON = new JsonFactory();

    private final String name;
    private final String otherType;
    private final Optional<PipeField.Epoch> epoch;
    private final Optional<String> unit;
    private final Optional<Character> separator;
    private final SqlType checked;
    private final Set<String> nullValues;
    private final boolean keepsText;
    private final boolean separatorInDoubt;
    private final CellConverter written;
    private final CellConverter canonical;

    FieldConverter(Column column, PipeField field, CsvOptions options, DateSpelling dates) {
        SqlType checked = CellConverter.checkedAs(column.type());
        this.name = column.name();
        this.otherType =
                checked instanceof SqlType.Other ? checked.standardName().toLowerCase(Locale.ROOT) : "";
        this.keepsText = checked instanceof SqlType.Text || checked instanceof SqlType.Other;
        this.epoch = field.epoch();
        this.unit = field.unit();
        this.separator = options.decimalSeparator();
        this.checked = checked;
        this.nullValues = Set.copyOf(options.nullValues());
        this.separatorInDoubt =
                Widening.isNumber(checked) && options.decimalSeparator().isEmpty();
        this.written =
                new CellConverter(column.type(), options.decimalSeparator().orElse('.'), dates);
        this.canonical = new CellConverter(column.type(), '.', dates);
    }

    /** Returns a converter for text as people spell it. {@code commaIsUsual} says that the file's kind suggests a decimal comma. */
    @Nullable
    String fromText(@Nullable String text, boolean commaIsUsual) throws BadRecord {
        if (text == null || (!nullValues.isEmpty() && nullValues.contains(Cells.trim(text)))) {
            return null;
        }
        if (unit.isPresent() && !Cells.trim(text).isEmpty()) {
            return convert(withoutUnit(text, unit.get(), commaIsUsual), canonical);
        }
        refuseDoubt(text, text, commaIsUsual);
        return convert(text, written);
    }

    private void refuseDoubt(String text, String number, boolean commaIsUsual) throws BadRecord {
        if (separatorInDoubt
                && (number.indexOf(',') >= 0
                        || (commaIsUsual
                                && GROUPED_OR_DECIMAL
                                        .matcher(Cells.trim(number))
                                        .matches()))) {
            throw unitAdvice(text)
                    .orElse(bad(text, "depends on the decimal separator", "set decimal_separator to \".\" or \",\""));
        }
    }

    /** Another unit is refused, since its amounts would be added to this one's. So is a percentage without its sign, which may be a fraction. */
    private String withoutUnit(String text, String wanted, boolean commaIsUsual) throws BadRecord {
        BadRecord notOne = bad(
                text,
                "is not a number in " + wanted,
                "correct it, set decimal_separator, or list it in null_values if it means NULL");
        UnitNumber value = UnitNumber.parse(text).orElseThrow(() -> notOne);
        if (value.provenSeparator().isEmpty()) {
            refuseDoubt(text, value.number(), commaIsUsual);
        }
        ParsedNumber number = ParsedNumber.parse(
                value.number(), separator.or(value::provenSeparator).orElse('.'));
        boolean percent = wanted.equals("%");
        if (number == null) {
            throw notOne;
        }
        if (!value.unit().equals(wanted)
                && (!value.unit().isEmpty() || (percent && number.value().signum() != 0))) {
            throw bad(
                    text,
                    "is not in " + wanted + ", the column's unit",
                    "correct it; or declare the column varchar, and convert it in a model");
        }
        return number.value().movePointLeft(percent ? 2 : 0).toPlainString();
    }

    private Optional<BadRecord> unitAdvice(String text) {
        return UnitNumber.parse(text)
                .map(UnitNumber::unit)
                .filter(found -> !found.isEmpty() && unit.isEmpty() && Widening.isNumber(checked))
                .map(found -> bad(
                        text,
                        "is a number with a unit",
                        "in the pipe's columns, write " + name + ": {unit: \"" + found + "\"}"
                                + (found.equals("%") ? ", which reads 3.5% as 0.035" : "")));
    }

    /** Python writes NaN and Infinity into JSON as numbers, and NaN also for any value that is missing. */
    @Nullable
    String fromNonFinite(String text) throws BadRecord {
        if (nullValues.contains(text)) {
            return null;
        }
        if (!(checked instanceof SqlType.Floating)) {
            throw bad(
                    text,
                    "is a number that only a double can hold",
                    "list it in null_values if it means NULL, or declare the column double");
        }
        return convert(text, canonical);
    }

    /** Returns a converter for a value that its format spells in one way only, such as a JSON number. */
    @Nullable
    String fromTyped(@Nullable String text) throws BadRecord {
        return text == null
                ? null
                : convert(
                        unit.isPresent()
                                        && !Cells.trim(text).isEmpty()
                                        && (unit.get().equals("%") || text.contains(unit.get()))
                                ? withoutUnit(text, unit.get(), false)
                                : text,
                        canonical);
    }

    /** Returns a converter for bytes, given in hexadecimal. Older writers store text so. */
    @Nullable
    String fromBytes(String hex, Dialect dialect) throws BadRecord {
        if (otherType.matches("blob|bytea|varbinary")) {
            return dialect.binaryCell(hex);
        }
        try {
            return fromTyped(storable(StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(HexFormat.of().parseHex(hex)))
                    .toString()));
        } catch (CharacterCodingException notText) {
            throw bad(
                    hex,
                    "is binary (shown in hexadecimal), and not UTF-8 text",
                    "declare the column blob, bytea or varbinary");
        }
    }

    /** Returns whether the column keeps JSON, so that a string must keep its quotes. */
    boolean holdsJson() {
        return otherType.equals("json") || otherType.equals("jsonb");
    }

    private @Nullable String convert(String text, CellConverter converter) throws BadRecord {
        try {
            String cell = converter.convert(epoch.isPresent() ? sinceEpoch(text, epoch.get()) : text);
            if (cell != null && !otherType.isEmpty() && !fitsOtherType(cell)) {
                throw bad(text, "is not a valid " + otherType, "correct it, or declare the column varchar");
            }
            return cell;
        } catch (CellConverter.Misfit misfit) {
            throw unitAdvice(text)
                    .orElse(bad(
                            text,
                            misfit.reason,
                            misfit.fix.equals(CellConverter.WIDEN)
                                    ? "correct the value, or give the table's column a type that holds it"
                                    : misfit.fix));
        }
    }

    private boolean fitsOtherType(String cell) throws BadRecord {
        return holdsJson()
                ? isJson(cell)
                : !otherType.equals("uuid") || UUID_TEXT.matcher(cell).matches();
    }

    /** An engine that parses the document would fail the whole load for one escape or number that it cannot keep. */
    private boolean isJson(String text) throws BadRecord {
        boolean parsed = otherType.equals("jsonb");
        try (JsonParser parser = JSON.createParser(text)) {
            do {
                JsonToken token = parser.nextToken();
                if (token == null) {
                    return false;
                }
                if (token == JsonToken.VALUE_STRING || token == JsonToken.FIELD_NAME) {
                    storable(parsed ? parser.getText() : parser.getText().replace('\0', ' '));
                } else if (parsed
                        && token == JsonToken.VALUE_NUMBER_FLOAT
                        && HUGE_EXPONENT.matcher(parser.getText()).find()) {
                    return false;
                }
            } while (!parser.getParsingContext().inRoot());
            return parser.nextToken() == null;
        } catch (IOException malformed) {
            return false;
        }
    }

    private String sinceEpoch(String text, PipeField.Epoch unit) throws BadRecord {
        if (Cells.trim(text).isEmpty()) {
            return "";
        }
        ParsedNumber number = ParsedNumber.parse(Cells.trim(text), '.');
        String fix = "correct it, or change the column's epoch";
        String reason = "is not a time in " + unit.name().toLowerCase(Locale.ROOT) + " since 1970";
        if (number == null) {
            throw bad(text, reason, fix);
        }
        try {
            BigDecimal[] seconds = number.value().movePointLeft(unit.digits()).divideAndRemainder(BigDecimal.ONE);
            return Instant.ofEpochSecond(
                            seconds[0].longValueExact(),
                            seconds[1].movePointRight(9).longValueExact())
                    .toString();
        } catch (ArithmeticException | DateTimeException outOfRange) {
            throw bad(text, reason, fix);
        }
    }

    /** Refuses what JSON and Parquet can hold and a database cannot. */
    String storable(String text) throws BadRecord {
        for (int at = 0; keepsText && at < text.length(); at++) {
            char character = text.charAt(at);
            if (character == 0 || Character.isSurrogate(character)) {
                if (text.codePointAt(at++) <= Character.MAX_VALUE) {
                    throw new BadRecord(
                            "the value of column " + name
                                    + " holds a NUL or half of a surrogate pair, which is not text",
                            "remove it");
                }
            }
        }
        return text;
    }

    private BadRecord bad(String text, String reason, String fix) {
        return new BadRecord(Cells.show(text) + " in column " + name + " " + reason, fix);
    }
}
