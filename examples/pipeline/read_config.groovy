// Evaluates a config with stand-ins for what Nextflow's documentation describes, and checks that each named process is matched
// by exactly one selector, which asks for more on a retry.    groovy read_config.groovy CONFIG PROCESS...
Number.metaClass.getMB = { -> delegate * 1048576L }
Number.metaClass.getMin = { -> delegate * 60000L }

def inside(Closure block, scope) {
    block.delegate = scope
    block.resolveStrategy = Closure.DELEGATE_FIRST
    block()
    scope
}

class Scope extends Expando {
    def selectors = [:]

    def invokeMethod(String selector, arguments) { selectors[selector] = arguments[0] }
}

def process = new Scope()
new GroovyShell(new Binding(process: { inside(it, process) })).evaluate(new File(args[0]))
for (name in args.tail()) {
    def matching = process.selectors.findAll { selector, block -> name ==~ selector }
    assert matching.size() == 1
    def request = inside(matching.values()[0], [:])
    def at = { directive, attempt ->
        directive.delegate = [task: [attempt: attempt]]
        directive.resolveStrategy = Closure.DELEGATE_ONLY
        directive()
    }
    assert request.cpus >= 1
    assert [request.memory, request.time].every { at(it, 2) == 2 * at(it, 1) }
}
println "Groovy reads the advice for Nextflow, and each process has one selector."
