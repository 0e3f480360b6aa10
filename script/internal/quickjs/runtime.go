// Package quickjs is the little of QuickJS that a script needs, for 64-bit
// processors. All knowledge of the engine's memory layout is here, so a new
// version of it needs a look at this package alone.
//
// A Value that a function returns is the caller's to Free, unless it says that the
// value is borrowed or held. A function takes over a Value only where it says so.
package quickjs

import (
	"errors"
	"runtime"
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/libquickjs"
)

// Host is the program that a runtime calls back.
type Host interface {
	// Poll is told of the steps since it was last asked, and says whether the script
	// must stop. A step is a call, a jump, a move of a regular expression, a hole
	// in an array, or a built-in's work on 16 items.
	Poll(steps int) (stop bool)
	// Exhausted says that the script has passed its memory limit. Poll is asked at the next step.
	Exhausted()
	// Call runs the function that NewFunction made with this number.
	Call(function int, args Args) Value
	// Get reads a member of a handle. It returns Missing if the handle has no such member.
	Get(handle Handle, name Atom) Value
	// Set writes a member of a handle, and returns Undefined or Thrown. The value is borrowed.
	Set(handle Handle, name Atom, v Value) Value
	// Members lists a handle's members.
	Members(handle Handle) []Atom
}

// PollSteps is small, since one step can hold operators that work through all of memory.
const PollSteps = 32

// The classes that this package adds. Each runtime numbers its own.
const (
	functionClass = lib.EJS_CLASS_INIT_COUNT + iota
	handleClass
	keptClass
	binClass // has no objects; see release
)

// Runtime is one isolated JavaScript heap. One goroutine at a time may use it.
type Runtime struct {
	*heap
	cleanup runtime.Cleanup
	host    Host
	rt, ctx uintptr
	context *lib.TJSContext

	scratch     uintptr // for what the engine must read in its own memory
	scratchSize int
	held        []Value
	strings     map[string]Value
	kept        map[uintptr]*Kept // by the object's address

	callBuiltIn builtIn // as the engine would
	tariffs     [64]knownTariff
}

// New makes a runtime with the language's deterministic built-ins. It has no
// compiler, so no route leads from text to code.
func New(host Host, memoryLimit int) (*Runtime, error) {
	r := &Runtime{heap: newHeap(memoryLimit), host: host, strings: map[string]Value{}, kept: map[uintptr]*Kept{}}
	// The engine's pointer to r is hidden from the collector, so a runtime that is dropped unclosed is still freed.
	r.cleanup = runtime.AddCleanup(r, (*heap).close, r.heap)
	if !r.open() {
		r.Close()
		return nil, errors.New("there is no memory for a script")
	}
	return r, nil
}

func (r *Runtime) open() bool {
	tls, self := r.tls, uintptr(unsafe.Pointer(r))
	if r.rt = lib.XJS_NewRuntime2(tls, place(r, allocator()), self); r.rt == 0 {
		return false
	}
	if r.ctx = lib.XJS_NewContextRaw(tls, r.rt); r.ctx == 0 {
		return false
	}
	r.context = at[lib.TJSContext](r.ctx)
	r.context.Fuser_opaque = self
	for _, add := range []func(*libc.TLS, uintptr) int32{
		lib.XJS_AddIntrinsicBaseObjects, lib.XJS_AddIntrinsicStringNormalize, lib.XJS_AddIntrinsicRegExp,
		lib.XJS_AddIntrinsicJSON, lib.XJS_AddIntrinsicProxy, lib.XJS_AddIntrinsicMapSet, lib.XJS_AddIntrinsicTypedArrays,
	} {
		if add(tls, r.ctx) != 0 {
			return false
		}
	}
	lib.XJS_SetInterruptHandler(tls, r.rt, pointerTo(poll), self)
	r.meter()
	return r.addClasses()
}

// Close frees all of the runtime's memory at once, whatever state it is in. It may be called twice.
func (r *Runtime) Close() {
	r.cleanup.Stop()
	r.close()
	clear(r.kept)
}

// at views the engine's memory, or the Runtime that it points back to.
func at[T any](address uintptr) *T { return *(**T)(unsafe.Pointer(&address)) }

// pointerTo is a top-level function as the engine calls it.
func pointerTo[F any](function F) uintptr { return *(*uintptr)(unsafe.Pointer(&function)) }

func runtimeOf(ctx uintptr) *Runtime { return at[Runtime](at[lib.TJSContext](ctx).Fuser_opaque) }

// place copies a value to memory that lasts as long as the runtime.
func place[T any](r *Runtime, v T) uintptr {
	address := r.own(int(unsafe.Sizeof(v)))
	*at[T](address) = v
	return address
}

// stage copies text to the scratch space, with a 0 after it. It is good until the next call.
func (r *Runtime) stage(text string) uintptr {
	if len(text) >= r.scratchSize {
		r.disown(r.scratch)
		r.scratchSize = max(2*len(text), 1024)
		r.scratch = r.own(r.scratchSize)
	}
	space := unsafe.Slice(at[byte](r.scratch), len(text)+1)
	space[copy(space, text)] = 0
	return r.scratch
}

func poll(_ *libc.TLS, _, self uintptr) int32 {
	r := at[Runtime](self)
	// The interpreter has just refilled its counter. A regular expression has one of its own, as long.
	steps := lib.MJS_INTERRUPT_COUNTER_INIT
	if r.context.Finterrupt_counter == lib.MJS_INTERRUPT_COUNTER_INIT {
		steps, r.context.Finterrupt_counter = PollSteps, PollSteps
	}
	if r.host.Poll(steps) {
		// Some built-ins swallow the exception, so the very next step asks again.
		r.context.Finterrupt_counter = 0
		return 1
	}
	return 0
}

// CountAnew makes the next poll come PollSteps from now, whatever ran before.
func (r *Runtime) CountAnew() { r.context.Finterrupt_counter = PollSteps }

// Compile turns a script into bytecode that any runtime can Run. Stacks call it by its name.
func Compile(name, source string) ([]byte, error) {
	const compilerMemory = 1 << 30
	r, err := New(idle{}, compilerMemory)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	lib.XJS_AddIntrinsicEval(r.tls, r.ctx)
	lib.XJS_SetStripInfo(r.tls, r.rt, lib.MJS_STRIP_SOURCE)
	text := r.stage(source + "\x00" + name)
	const flags = lib.MJS_EVAL_FLAG_COMPILE_ONLY | lib.MJS_EVAL_FLAG_STRICT
	code := Value(lib.XJS_Eval(r.tls, r.ctx, text, lib.Tsize_t(len(source)), text+uintptr(len(source))+1, flags))
	if code.IsThrown() {
		thrown := r.Catch()
		return nil, &SyntaxError{r.Text(r.Get(thrown, r.Atom("message"))), r.Stack(thrown)}
	}
	size := place(r, lib.Tsize_t(0))
	bytecode := lib.XJS_WriteObject(r.tls, r.ctx, size, code.raw(), lib.MJS_WRITE_OBJ_BYTECODE)
	if bytecode == 0 {
		return nil, errors.New("there is no memory to compile the script")
	}
	return append([]byte(nil), unsafe.Slice(at[byte](bytecode), *at[lib.Tsize_t](size))...), nil
}

// SyntaxError is a script that does not compile.
type SyntaxError struct{ Message, Stack string }

func (e *SyntaxError) Error() string { return e.Message }

// idle is the host of a runtime that runs nothing.
type idle struct{ Host }

func (idle) Poll(int) bool { return false }
func (idle) Exhausted()    {}

// Run runs what Compile gave, and returns the value of its last statement.
func (r *Runtime) Run(bytecode []byte) Value {
	staged := r.stage(unsafe.String(unsafe.SliceData(bytecode), len(bytecode)))
	code := lib.XJS_ReadObject(r.tls, r.ctx, staged, lib.Tsize_t(len(bytecode)), lib.MJS_READ_OBJ_BYTECODE)
	if Value(code).IsThrown() {
		return Thrown
	}
	return Value(lib.XJS_EvalFunction(r.tls, r.ctx, code))
}

// Call calls a function.
func (r *Runtime) Call(function, this Value, args ...Value) Value {
	const most = 8
	argv := r.tls.Alloc(most * valueSize)
	copy(at[[most]Value](argv)[:len(args)], args)
	result := lib.XJS_Call(r.tls, r.ctx, function.raw(), this.raw(), int32(len(args)), argv)
	r.tls.Free(most * valueSize)
	return Value(result)
}

// ErrorKind is a built-in class of error.
type ErrorKind int

// The kinds that a host throws.
const (
	RangeError ErrorKind = lib.EJS_RANGE_ERROR
	TypeError  ErrorKind = lib.EJS_TYPE_ERROR
)

// NewError makes an error. It gets its stack when it is thrown.
func (r *Runtime) NewError(kind ErrorKind, message string) Value {
	e := Value(lib.XJS_NewObjectProtoClass(r.tls, r.ctx, r.context.Fnative_error_proto[kind], lib.EJS_CLASS_ERROR))
	if !e.IsThrown() {
		lib.XJS_DefinePropertyValue(r.tls, r.ctx, e.raw(), lib.EJS_ATOM_message, r.NewString(message).raw(), lib.MJS_PROP_WRITABLE|lib.MJS_PROP_CONFIGURABLE)
	}
	return e
}

// Throw takes a value over and throws it. The host must then return Thrown, as this does.
func (r *Runtime) Throw(v Value) Value {
	if !v.IsThrown() {
		lib.XJS_Throw(r.tls, r.ctx, v.raw())
	}
	return Thrown
}

// Catch takes the value that was thrown.
func (r *Runtime) Catch() Value { return Value(lib.XJS_GetException(r.tls, r.ctx)) }

// Stack is where an error was made, or empty. Reading it runs no script.
func (r *Runtime) Stack(thrown Value) string {
	if slot := thrown.slot(lib.EJS_ATOM_stack); slot != nil && slot.IsString() {
		return r.Text(*slot)
	}
	return ""
}
