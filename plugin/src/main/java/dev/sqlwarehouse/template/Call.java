package dev.sqlwarehouse.template;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.Value;
import freemarker.template.SimpleScalar;
import freemarker.template.TemplateMethodModelEx;
import freemarker.template.TemplateModel;
import freemarker.template.TemplateModelException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The arguments of one call of a template function. */
record Call(String signature, List<?> arguments) {
    /** A function's body. */
    interface Body {
        @Nullable
        TemplateModel apply(Call call) throws TemplateModelException;
    }

    /** The body of a function that yields text. */
    interface TextBody {
        String apply(Call call) throws TemplateModelException;
    }

    /** The signature says how many arguments there are: {@code name(required, optional?)} or {@code name(any...)}. */
    static TemplateMethodModelEx function(String signature, Body body) {
        long declared = signature.endsWith("()")
                ? 0
                : signature.chars().filter(c -> c == ',').count() + 1;
        long least = declared - signature.chars().filter(c -> c == '?').count();
        long most = signature.contains("...") ? Long.MAX_VALUE : declared;
        return arguments -> {
            var call = new Call(signature, arguments);
            if (arguments.size() < least || arguments.size() > most) {
                throw call.misuse("got " + Spelling.count(arguments.size(), "argument"));
            }
            return body.apply(call);
        };
    }

    static TemplateMethodModelEx textFunction(String signature, TextBody body) {
        return function(signature, call -> new SimpleScalar(body.apply(call)));
    }

    boolean has(int index) {
        return index < arguments.size();
    }

    TemplateModel model(int index) {
        if (arguments.get(index) instanceof TemplateModel model) {
            return model;
        }
        throw misuse("got an undefined name as argument " + (index + 1) + "; text needs quotes");
    }

    Value value(int index) throws TemplateModelException {
        return TemplateValues.toValue(model(index), Location.NONE);
    }

    String text(int index) throws TemplateModelException {
        if (value(index) instanceof Value.Scalar scalar) {
            return scalar.text();
        }
        throw misuse("needs a single value as argument " + (index + 1));
    }

    String text(int index, String otherwise) throws TemplateModelException {
        return has(index) ? text(index) : otherwise;
    }

    int count(int index, int least) throws TemplateModelException {
        String text = text(index);
        if (!text.matches("\\d{1,9}") || Integer.parseInt(text) < least) {
            throw misuse("needs a whole number of " + least + " or more as argument " + (index + 1));
        }
        return Integer.parseInt(text);
    }

    /** All arguments, with lists spread out. */
    List<String> texts() throws TemplateModelException {
        List<String> texts = new ArrayList<>();
        for (int index = 0; has(index); index++) {
            value(index).asList().forEach(item -> texts.add(item.asText("an expression")));
        }
        if (texts.isEmpty()) {
            throw misuse("got an empty list");
        }
        return texts;
    }

    WarehouseException misuse(String what) {
        return new WarehouseException(
                signature.substring(0, signature.indexOf('(')) + " " + what, "call it as " + signature);
    }
}
