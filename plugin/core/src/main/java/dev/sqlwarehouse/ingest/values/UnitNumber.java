package dev.sqlwarehouse.ingest.values;

import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Represents a number that is written with a sign or code beside it, such as 3.5%, -$12, (€1.234,50) or 11,53 zł. */
public record UnitNumber(String number, String unit) {
    private static final String UNIT = "[^\\d\\s\\u00a0\\u202f()+.,\\u2212-]{1,3}";
    private static final Pattern SPELLING = Pattern.compile("(?<open>\\()?(?<sign>[-+\\u2212])?(?<before>" + UNIT
            + ")?[ \\u00a0\\u202f]?(?<number>[-\\u2212]?[\\d.,](?:[\\d.,' \\u00a0\\u202f]*\\d)?)[ \\u00a0\\u202f]?(?<after>"
            + UNIT + ")?(?<close>\\))?");

    /** The unit is empty where none is written. Parentheses mean a negative number, as in accounts. */
    public static Optional<UnitNumber> parse(String text) {
        Matcher parts = SPELLING.matcher(Cells.trim(text));
        if (!parts.matches()
                || (parts.group("open") == null) != (parts.group("close") == null)
                || (parts.group("before") != null && parts.group("after") != null)) {
            return Optional.empty();
        }
        String sign = (parts.group("open") == null ? "" : "-") + Objects.toString(parts.group("sign"), "");
        return Optional.of(new UnitNumber(
                sign + parts.group("number"),
                Objects.toString(parts.group("before"), Objects.toString(parts.group("after"), ""))));
    }

    /** Returns the decimal separator, where the number has both marks and so shows it. */
    public Optional<Character> provenSeparator() {
        return number.contains(".") && number.contains(",")
                ? Optional.of(number.lastIndexOf('.') > number.lastIndexOf(',') ? '.' : ',')
                : Optional.empty();
    }
}
