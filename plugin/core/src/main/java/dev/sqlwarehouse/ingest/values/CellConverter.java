package dev.sqlwarehouse.ingest.values;

import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.sql.Widening;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns cells into the canonical text of one type, and refuses any that an engine would round or cut. */
public final class CellConverter {
    public static final String WIDEN = "correct the value, or declare a type that holds it in column_types";
    private static final Pattern SIZED_TEXT =
            Pattern.compile("(?:char|character|bpchar|nvarchar)(?:\\((\\d{1,9})\\))?");
    private static final Pattern OTHER_WHOLE =
            Pattern.compile("u(?:tiny|small|big|huge)int|u?int(?:eger|\\d+)|long|short");
    private static final Pattern TIME = Pattern.compile("time(?:tz)?(?:\\((\\d)\\))?(?:with(?:out)?timezone)?");

    private static final Pattern OFFSET =
            Pattern.compile("\\d\\s*(?:[-+][0:]*[1-9][\\d:]*|(?![AP]M|UTC|GMT)\\p{Alpha}[\\w/]{2,})$");

    private static final Pattern UTC = Pattern.compile("(?i).*(?:z|utc|gmt|[-+]00(?::?00)?)");

    private final SqlType declared;
    private final SqlType type;
    private final @Nullable Pattern excessFraction;
    private final boolean dropsOffset;
    private final int wholeDigits;
    private final Map<NestedValues, CellConverter> nested = new LinkedHashMap<>();
    private final char decimalSeparator;
    private final DateSpelling dates;

    /** Says why a cell does not fit. The caller knows the line and the column. */
    public static final class Misfit extends Exception {
        private static final long serialVersionUID = 1L;

        public final String reason;
        public final String fix;

        Misfit(String reason, String fix) {
            super(reason, null, false, false);
            this.reason = reason;
            this.fix = fix;
        }
    }

    public CellConverter(SqlType declared, char decimalSeparator, DateSpelling dates) {
        this.declared = declared;
        this.type = checkedAs(declared);
        this.decimalSeparator = decimalSeparator;
        this.dates = dates;
        this.wholeDigits = type instanceof SqlType.Whole whole ? whole.digits() : 0;
        Matcher time = TIME.matcher(compactName(declared));
        this.excessFraction = time.matches()
                ? Pattern.compile("\\.\\d{" + (time.group(1) == null ? "6" : time.group(1)) + "}0*[1-9]")
                : compactName(declared).equals("money") ? Pattern.compile("\\.\\d{2}0*[1-9]") : null;
        this.dropsOffset = time.matches() && !compactName(declared).matches("timetz.*|.*withtimezone");
        NestedValues.of(declared).forEach(values -> nested.put(values, new CellConverter(values.type(), '.', dates)));
    }

    /** Returns the known type whose checks suit an engine's own type, where a cast to that would round or cut. */
    public static SqlType checkedAs(SqlType declared) {
        if (!(declared instanceof SqlType.Other)) {
            return declared;
        }
        String name = compactName(declared);
        Matcher text = SIZED_TEXT.matcher(name);
        if (text.matches()) {
            int unsized = name.startsWith("char") ? 1 : SqlType.UNBOUNDED;
            return new SqlType.Text(text.group(1) == null ? unsized : Integer.parseInt(text.group(1)));
        }
        if (name.startsWith("dec(")) {
            return SqlType.parse(name.replace("dec(", "decimal("));
        }
        return OTHER_WHOLE.matcher(name).matches() ? new SqlType.Decimal(39, 0) : declared;
    }

    private static String compactName(SqlType type) {
        return type.standardName().toLowerCase(Locale.ROOT).replace(" ", "");
    }

    /** Returns null for a blank cell of a type that has no empty value. */
    @Nullable
    public String convert(String cell) throws Misfit {
        if (type instanceof SqlType.Text limit) {
            if (cell.length() > limit.length() && cell.codePointCount(0, cell.length()) > limit.length()) {
                throw new Misfit("is too long for " + declared.standardName(), WIDEN);
            }
            return cell;
        }
        String text = Cells.trim(cell);
        if (text.isEmpty()) {
            return null;
        } else if (type instanceof SqlType.Whole whole) {
            return whole(numeral(text), whole);
        } else if (type instanceof SqlType.Decimal decimal) {
            return decimal(numeral(text), decimal);
        } else if (type instanceof SqlType.Floating floating) {
            return floating(text, floating);
        } else if (type instanceof SqlType.Timestamp timestamp) {
            return timestamp(moment(text), timestamp);
        } else if (type instanceof SqlType.Day) {
            return date(moment(text));
        } else if (type instanceof SqlType.Bool) {
            return bool(text);
        } else if (excessFraction != null && excessFraction.matcher(text).find()) {
            throw rounded();
        } else if (dropsOffset && OFFSET.matcher(text).find()) {
            throw new Misfit("would lose its offset as " + declared.standardName(), WIDEN);
        }
        for (Map.Entry<NestedValues, CellConverter> values : nested.entrySet()) {
            for (String value : values.getKey().in(text)) {
                values.getValue().checkAsWritten(value);
            }
        }
        return text;
    }

    /** A nested value reaches the engine as it was written, so no offset is applied to it. */
    private void checkAsWritten(String text) throws Misfit {
        if (convert(text) != null
                && Widening.isTemporal(type)
                && !(type instanceof SqlType.Timestamp timestamp && timestamp.zoned())
                && moment(text).kind() == ParsedTime.Kind.ZONED
                && !UTC.matcher(text).matches()) {
            throw new Misfit("would lose its offset as " + declared.standardName(), WIDEN);
        }
    }

    private ParsedNumber numeral(String text) throws Misfit {
        ParsedNumber numeral = ParsedNumber.parse(text, decimalSeparator);
        if (numeral == null) {
            throw new Misfit(
                    "is not a number with '" + decimalSeparator + "' before its decimals",
                    "correct it, set decimal_separator, or list it in null_values if it means NULL");
        }
        return numeral;
    }

    private String whole(ParsedNumber numeral, SqlType.Whole whole) throws Misfit {
        if (numeral.form() == ParsedNumber.Form.PLAIN && numeral.scale() == 0 && numeral.wholeDigits() < wholeDigits) {
            return numeral.canonical();
        }
        BigDecimal value = numeral.value().stripTrailingZeros();
        if (value.scale() > 0) {
            throw rounded();
        }
        if (value.toBigInteger().bitLength() >= whole.bits()) {
            throw outOfRange();
        }
        return value.toPlainString();
    }

    private String decimal(ParsedNumber numeral, SqlType.Decimal decimal) throws Misfit {
        int mostWholeDigits =
                decimal.precision() == SqlType.UNBOUNDED ? SqlType.UNBOUNDED : decimal.precision() - decimal.scale();
        if (numeral.form() == ParsedNumber.Form.PLAIN
                && numeral.scale() <= decimal.scale()
                && numeral.wholeDigits() <= mostWholeDigits) {
            return numeral.canonical();
        }
        BigDecimal value = numeral.value().stripTrailingZeros();
        if (value.scale() > decimal.scale()) {
            throw rounded();
        }
        if (value.signum() != 0 && value.precision() - value.scale() > mostWholeDigits) {
            throw outOfRange();
        }
        return value.toPlainString();
    }

    private String floating(String text, SqlType.Floating floating) throws Misfit {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "nan" -> "NaN";
            case "inf", "+inf", "infinity", "+infinity" -> "Infinity";
            case "-inf", "-infinity" -> "-Infinity";
            default -> finite(numeral(text), floating.bits() == 32);
        };
    }

    private String finite(ParsedNumber numeral, boolean single) throws Misfit {
        int digitsAlwaysKept = single ? 6 : 15;
        if (numeral.form() == ParsedNumber.Form.PLAIN && numeral.wholeDigits() + numeral.scale() <= digitsAlwaysKept) {
            return numeral.canonical();
        }
        BigDecimal value = numeral.value().stripTrailingZeros();
        double stored = single ? value.floatValue() : value.doubleValue();
        if (Double.isInfinite(stored)) {
            throw outOfRange();
        }
        if (new BigDecimal(stored).round(new MathContext(value.precision())).compareTo(value) != 0) {
            throw rounded();
        }
        return value.toString();
    }

    private ParsedTime moment(String text) throws Misfit {
        ParsedTime moment = dates.parse(text);
        if (moment == null) {
            throw new Misfit(
                    "is not a valid " + declared.standardName(),
                    "correct it, set date_format, or list it in null_values if it means NULL");
        }
        return moment;
    }

    private String timestamp(ParsedTime moment, SqlType.Timestamp timestamp) throws Misfit {
        if (moment.fractionDigits() > timestamp.precision()) {
            throw rounded();
        }
        return moment.timestampText(timestamp.zoned());
    }

    private static String date(ParsedTime moment) throws Misfit {
        if (!moment.isMidnight()) {
            throw new Misfit("would lose its time as a date", WIDEN);
        }
        return moment.dateText();
    }

    private static String bool(String text) throws Misfit {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "1" -> "true";
            case "false", "f", "no", "n", "0" -> "false";
            default -> throw new Misfit("is not a boolean", "write true or false, yes or no, or 1 or 0");
        };
    }

    private Misfit rounded() {
        return new Misfit("would be rounded as " + declared.standardName(), WIDEN);
    }

    private Misfit outOfRange() {
        return new Misfit("is out of range for " + declared.standardName(), WIDEN);
    }
}
