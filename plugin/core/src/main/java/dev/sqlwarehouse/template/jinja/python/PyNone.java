package dev.sqlwarehouse.template.jinja.python;

/** Represents Python's None. */
enum PyNone implements Py {
    NONE;

    @Override
    public String type() {
        return "NoneType";
    }

    @Override
    public String repr() {
        return "None";
    }

    @Override
    public boolean isTrue() {
        return false;
    }

    @Override
    public boolean isGiven() {
        return false;
    }
}
