package dev.sqlwarehouse.template.jinja.python;

import static java.util.Objects.requireNonNullElse;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Implements Python's {@code str.format}. */
final class BraceFormat {
    private static final Pattern FIELD =
            Pattern.compile("\\{\\{|}}|\\{(\\w*)([.\\[][^{}!:]*)?(?:!([rsa]))?(?::((?:[^{}]|\\{\\w*})*))?}|[{}]");
    private static final Pattern STEP = Pattern.compile("\\.(\\w+)|\\[([^]]*)]");

    private final Args args;
    private int next;

    private BraceFormat(Args args) {
        this.args = args;
    }

    static String format(String template, Args args) {
        return new BraceFormat(args).fill(template);
    }

    private String fill(String template) {
        var result = new StringBuilder();
        Matcher field = FIELD.matcher(template);
        while (field.find()) {
            if (field.group().length() == 1) {
                throw new WarehouseException(
                        "a format has a lone '" + field.group() + "'", "write it twice to print it");
            }
            field.appendReplacement(
                    result,
                    Matcher.quoteReplacement(
                            field.group(1) == null ? field.group().substring(1) : valueOf(field)));
            Sizes.ofText(result.length());
        }
        return field.appendTail(result).toString();
    }

    private String valueOf(Matcher field) {
        String name = field.group(1);
        int place = name.isEmpty() ? next++ : name.matches("\\d{1,9}") ? Integer.parseInt(name) : Integer.MAX_VALUE;
        Py value = args.required(place, name.isEmpty() ? String.valueOf(place) : name);
        for (Matcher step = STEP.matcher(requireNonNullElse(field.group(2), "")); step.find(); ) {
            value = step.group(1) != null
                    ? value.dot(step.group(1))
                    : value.at(
                            step.group(2).matches("\\d{1,9}")
                                    ? Py.of(Integer.parseInt(step.group(2)))
                                    : Py.of(step.group(2)));
        }
        if (field.group(3) != null) {
            value = Py.of(field.group(3).equals("s") ? value.str() : value.repr());
        }
        return FormatSpec.format(value, fill(requireNonNullElse(field.group(4), "")));
    }
}
