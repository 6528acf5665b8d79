package dev.sqlwarehouse.template.jinja;

import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.template.jinja.python.Py;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Holds the variables of one scope: a template, a macro's call, or one turn of a loop. */
final class Frame {
    private final Run run;
    private final String file;
    private final @Nullable Frame outer;
    private final Map<String, Py> variables = new HashMap<>();

    Frame(Run run, String file) {
        this(run, file, null);
    }

    private Frame(Run run, String file, @Nullable Frame outer) {
        this.run = run;
        this.file = file;
        this.outer = outer;
    }

    Run run() {
        return run;
    }

    Frame child() {
        return new Frame(run, file, this);
    }

    Py lookUp(String name) {
        Py value = variables.get(name);
        return value != null ? value : outer != null ? outer.lookUp(name) : run.lookUp(name, file);
    }

    void put(String name, Py value) {
        variables.put(name, value);
    }

    /** The target is a name, several of them, or a namespace's attribute. */
    void assign(Expression target, Py value) {
        if (target instanceof Expression.Name name) {
            put(name.name(), value);
        } else if (target instanceof Expression.Listing names) {
            List<Py> values = value.iterate();
            if (values.size() != names.items().size()) {
                throw Py.error("cannot unpack " + Spelling.count(values.size(), "value") + " into "
                        + Spelling.count(names.items().size(), "name"));
            }
            for (int index = 0; index < values.size(); index++) {
                assign(names.items().get(index), values.get(index));
            }
        } else if (target instanceof Expression.Member member
                && member.owner().evaluate(this) instanceof GlobalFunctions.Namespace namespace) {
            namespace.members().with(member.name(), value);
        } else {
            throw new WarehouseException(
                    "only a name or a namespace's attribute can be set", "change a dict with {% do d.update({...}) %}");
        }
    }
}
