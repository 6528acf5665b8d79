package dev.sqlwarehouse.template;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import java.util.ArrayList;
import java.util.List;

/** Represents one call of a template function. Its readers refuse an argument of the wrong kind. */
public record Call(String signature, Arguments arguments) {

    boolean has(int index) {
        return index < arguments.size();
    }

    /** Returns the argument as the function's result. */
    Binding handBack(int index) {
        return new Binding.Argument(defined(index));
    }

    private int defined(int index) {
        if (!arguments.isDefined(index)) {
            throw misuse("got an undefined name as argument " + (index + 1) + "; text needs quotes");
        }
        return index;
    }

    Value value(int index) {
        return arguments.value(defined(index));
    }

    String text(int index) {
        if (value(index) instanceof Value.Scalar scalar) {
            return scalar.text();
        }
        throw misuse("needs a single value as argument " + (index + 1));
    }

    String text(int index, String otherwise) {
        return has(index) ? text(index) : otherwise;
    }

    int count(int index, int least) {
        String text = text(index);
        if (!text.matches("\\d{1,9}") || Integer.parseInt(text) < least) {
            throw misuse("needs a whole number of " + least + " or more as argument " + (index + 1));
        }
        return Integer.parseInt(text);
    }

    /** Returns all arguments, with lists spread out. */
    List<String> texts() {
        List<String> texts = new ArrayList<>();
        for (int index = 0; has(index); index++) {
            value(index).asList().forEach(item -> texts.add(item.asText("an expression")));
        }
        if (texts.isEmpty() && !lacksAnswers()) {
            throw misuse("got an empty list");
        }
        return texts.isEmpty() ? List.of("null") : texts;
    }

    /** Returns the arguments by their parameters' names. A map as the last argument gives any of them by name. */
    Mapping named() {
        List<String> parameters = List.of(signature
                .substring(signature.indexOf('(') + 1)
                .replaceAll("[?)]", "")
                .split(", ", -1));
        Mapping named = Mapping.empty(Location.NONE);
        for (int index = 0; has(index); index++) {
            named = value(index) instanceof Mapping byName && !has(index + 1)
                    ? named.overriddenBy(byName.allowOnly(
                            "the arguments of " + function(), parameters.subList(index, parameters.size())))
                    : named.with(parameters.get(index), value(index));
        }
        return named;
    }

    WarehouseAccess warehouse() {
        return arguments
                .scope()
                .warehouse()
                .orElseThrow(() -> new WarehouseException(
                        "'" + function() + "' cannot be used in this YAML value",
                        "read the warehouse in a model, a test or a hook"));
    }

    /** Returns whether a list may be empty only because the warehouse has not been read. */
    boolean lacksAnswers() {
        return arguments
                .scope()
                .warehouse()
                .filter(WarehouseAccess::lacksAnswers)
                .isPresent();
    }

    String function() {
        return signature.substring(0, signature.indexOf('('));
    }

    WarehouseException misuse(String what) {
        return new WarehouseException(function() + " " + what, "call it as " + signature);
    }
}
