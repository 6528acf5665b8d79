package dev.sqlwarehouse.template.jinja.python;

import static java.util.Objects.requireNonNullElse;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Implements Python's {@code text % values}. */
final class PercentFormat {
    private static final Pattern FIELD = Pattern.compile("(?s)%(?:\\(([^)]*)\\))?([-+ 0#]*)(\\d*)(\\.\\d+)?(.?)");

    private PercentFormat() {}

    static String format(String template, Py values) {
        Iterator<Py> given = (values instanceof PySequence tuple && tuple.kind() == PySequence.Kind.TUPLE
                        ? tuple.items()
                        : List.of(values))
                .iterator();
        var result = new StringBuilder();
        Matcher field = FIELD.matcher(template);
        while (field.find()) {
            String text = "%";
            if (field.group(1) != null) {
                text = print(
                        values.item(Py.of(field.group(1)))
                                .orElseThrow(() -> Py.error("the format got no value for '" + field.group(1) + "'")),
                        field);
            } else if (!field.group().equals("%%")) {
                if (!given.hasNext()) {
                    throw Py.error("the format got too few values");
                }
                text = print(given.next(), field);
            }
            field.appendReplacement(result, Matcher.quoteReplacement(text));
            Sizes.ofText(result.length());
        }
        if (given.hasNext() && !(values instanceof PyDict)) {
            throw Py.error("the format got too many values");
        }
        return field.appendTail(result).toString();
    }

    private static String print(Py value, Matcher field) {
        String flags = field.group(2);
        String type = field.group(5);
        String size = field.group(3) + requireNonNullElse(field.group(4), "");
        if (type.equals("s") || type.equals("r")) {
            return FormatSpec.format(
                    Py.of(type.equals("s") ? value.str() : value.repr()), (flags.contains("-") ? "<" : ">") + size);
        }
        if (!type.matches("[dieEfFgGoxX]")) {
            throw new WarehouseException("'" + field.group() + "' is not a format", "write %% to print a percent sign");
        }
        String spec = (flags.contains("-") ? "<" : "")
                + (flags.contains("+") ? "+" : flags.contains(" ") ? " " : "")
                + (flags.contains("#") ? "#" : "")
                + (flags.contains("0") && !flags.contains("-") ? "0" : "")
                + size;
        return type.matches("[di]")
                ? FormatSpec.format(PyNumber.of(PyNumber.from(value).exact().toBigInteger()), spec + "d")
                : FormatSpec.format(value, spec + type);
    }
}
