package dev.sqlwarehouse.template.jinja;

import dev.sqlwarehouse.template.jinja.modules.PyJson;
import dev.sqlwarehouse.template.jinja.python.Args;
import dev.sqlwarehouse.template.jinja.python.Operators;
import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.PyDict;
import dev.sqlwarehouse.template.jinja.python.PyNumber;
import dev.sqlwarehouse.template.jinja.python.PyText;
import dev.sqlwarehouse.template.jinja.python.Sizes;
import dev.sqlwarehouse.template.jinja.python.TextMethods;
import dev.sqlwarehouse.template.jinja.python.Undefined;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Implements Jinja's filters of single values, and dbt's {@code as_*}. {@link ListFilters} has the rest. */
final class Filters {
    private Filters() {}

    static Py apply(Py value, Args args) {
        return switch (args.function()) {
            case "default", "d" ->
                value instanceof Undefined || (args.flag(1, "boolean", false) && !value.isTrue())
                        ? args.get(0, "default_value").orElse(Py.of(""))
                        : value;
            case "string", "safe", "as_text" -> Py.of(value.str());
            case "lower", "upper", "capitalize", "center" -> text(value).call(args);
            case "title" -> Py.of(text(value).eachMatch("[^-\\s({\\[<]+", TextMethods::capitalized));
            case "trim" -> text(value).call(args.to("strip"));
            case "replace" ->
                Py.of(text(value)
                        .replace(
                                args.required(0, "old").str(),
                                args.required(1, "new").str(),
                                args.whole(2, "count", -1)));
            case "format" ->
                Operators.apply(
                        "%",
                        Py.of(value.str()), args.named().isEmpty() ? Py.tuple(args.positional()) : PyDict.of(args));
            case "indent" -> Py.of(indent(value.str(), args));
            case "truncate" -> Py.of(truncate(value.str(), args));
            case "wordcount" ->
                Py.of(Pattern.compile("(?U)\\w+").matcher(value.str()).results().count());
            case "escape", "e", "forceescape" ->
                Py.of(value.str()
                        .replace("&", "&amp;")
                        .replace("<", "&lt;")
                        .replace(">", "&gt;")
                        .replace("'", "&#39;")
                        .replace("\"", "&#34;"));
            case "urlencode" ->
                Py.of(URLEncoder.encode(value.str(), StandardCharsets.UTF_8)
                        .replace("+", "%20")
                        .replace("*", "%2A")
                        .replace("%2F", "/")
                        .replace("%7E", "~"));
            case "tojson" ->
                Py.of(new TextMethods(new PyJson(true, args.whole(0, "indent", -1)).write(value))
                        .eachMatch("[<>&']", sign -> "\\u00" + Integer.toHexString(sign.charAt(0))));
            case "pprint" -> Py.of(value.repr());
            case "attr" -> value.attribute(args.text(0, "name")).orElseGet(() -> Undefined.named(args.text(0, "name")));
            case "abs" -> Operators.compare(value, Py.of(0)) < 0 ? Operators.apply("*", value, Py.of(-1)) : value;
            case "int" ->
                whole(value, args.whole(1, "base", 10))
                        .orElse(args.get(0, "default").orElse(Py.of(0)));
            case "float" ->
                number(value)
                        .<Py>map(number -> PyNumber.of(number.value().doubleValue()))
                        .orElse(args.get(0, "default").orElse(PyNumber.of(0.0)));
            case "round" ->
                round(PyNumber.from(value), args.whole(0, "precision", 0), args.text(1, "method", "common"));
            case "is_list" -> Py.of(value.type().equals("list"));
            case "as_bool", "as_number", "as_native" -> asNative(value, args.function());
            default -> ListFilters.apply(value, args);
        };
    }

    private static TextMethods text(Py value) {
        return new TextMethods(value.str());
    }

    private static Optional<PyNumber> number(Py value) {
        if (value instanceof Undefined) {
            throw value.misuse("");
        }
        return value instanceof PyNumber number
                ? Optional.of(number)
                : value instanceof PyText ? PyNumber.parse(value.str()) : Optional.empty();
    }

    private static Optional<Py> whole(Py value, int base) {
        String digits = value.str().strip().replaceFirst("(?i)^0[xo]", "");
        if (base != 10 && !digits.isEmpty() && digits.chars().allMatch(digit -> Character.digit(digit, base) >= 0)) {
            return Optional.of(PyNumber.of(new BigInteger(digits, base)));
        }
        return number(value)
                .filter(PyNumber::isFinite)
                .map(number -> PyNumber.of(number.exact().toBigInteger()));
    }

    private static Py round(PyNumber number, int places, String method) {
        if (method.equals("common")) {
            return number.round(places);
        }
        Py scale = Operators.apply("**", Py.of(10), Py.of(places));
        BigDecimal scaled = PyNumber.from(Operators.apply("*", number, scale)).exact();
        return Operators.apply(
                "/",
                PyNumber.of(scaled.setScale(0, method.equals("ceil") ? RoundingMode.CEILING : RoundingMode.FLOOR)
                        .toBigInteger()),
                scale);
    }

    // Text that does not come back the same stays text, since in SQL these filters change nothing.
    private static Py asNative(Py value, String filter) {
        if (!(value instanceof PyText text)) {
            return value;
        }
        Optional<Py> read = Stream.of(Py.of(true), Py.of(false), Py.none())
                .filter(word -> word.str().equals(text.text()))
                .findFirst()
                .or(() -> PyNumber.parse(text.text())
                        .filter(number -> number.str().equals(text.text())));
        return read.or(() -> Optional.of(text.text())
                        .filter(written -> filter.equals("as_native") && written.matches("(?s)[\\[{].*"))
                        .flatMap(written -> PyJson.read(written.replace('\'', '"'))))
                .orElse(value);
    }

    private static String indent(String text, Args args) {
        Py width = args.get(0, "width").orElse(Py.of(4));
        String margin = width instanceof PyText
                ? width.str()
                : Operators.apply("*", Py.of(" "), width).str();
        Sizes.ofText(text.lines().count() * margin.length());
        return (args.flag(1, "first", false) ? margin : "")
                + text.replaceAll(
                        args.flag(2, "blank", false) ? "\n" : "\n(?=[^\n])", Matcher.quoteReplacement("\n" + margin));
    }

    private static String truncate(String text, Args args) {
        int length = args.whole(0, "length", 255);
        String end = args.text(2, "end", "...");
        if (text.length() <= (long) length + args.whole(3, "leeway", 5)) {
            return text;
        }
        String kept = text.substring(0, Math.max(0, length - end.length()));
        return (args.flag(1, "killwords", false) || !kept.contains(" ")
                        ? kept
                        : kept.substring(0, kept.lastIndexOf(' ')))
                + end;
    }
}
