# shellcheck shell=sh
# The short form of each kind of name.
. "$TOP/regress/prof/made.sh"

# Lines of "FULL => SHORT".  A listing brings in the full names as they are.
shortens() {
	cat >pairs
	awk -F ' => ' '{ printf "%08x t %s\n", 256 + 16 * NR, $1 }' pairs >listing
	pack le32 w0x100 w0x1000 w1 w0x118 c1 h1 >mon.out
	exits 0 prof --symbols=listing --names=short -ahz
	cut -c 45- out >got
	sed 's/.* => //' pairs | same got
}

test_types_and_arguments_are_dropped() {
	shortens <<-'EOF'
	a::f(int, char const*) const && => a::f
	std::vector<int, std::allocator<int> >::~vector() => std::vector::~vector
	unsigned long const* g<std::pair<int, int> >(int (*)(char)) => g
	void (*handler<int>(int))(char) => handler
	int (&row<3>(int)) [3] => row
	decltype (({parm#1}.size)()) count<X>(X&) => count
	std::enable_if<(N)<(8), void>::type small<4>() => small
	std::enable_if<((N)>(8)), void>::type large<16>() => large
	title[abi:cxx11](int) => title
	(anonymous namespace)::h(int) => (anonymous namespace)::h
	(anonymous namespace)::T make<(anonymous namespace)::T>() => make
	EOF
}

test_operators_keep_their_signs() {
	shortens <<-'EOF'
	A::operator()(int) const => A::operator()
	A<int>::operator[](int) => A::operator[]
	bool operator< <int>(A<int>, A<int>) => operator<
	std::ostream& std::operator<< <char>(std::ostream&, char) => std::operator<<
	A::operator->() => A::operator->
	A::operator>>=(int) => A::operator>>=
	operator new[](unsigned long) => operator new[]
	A::operator std::vector<int>() const => A::operator std::vector
	A::operator char const*() => A::operator char const*
	operator"" _km(long double) => operator"" _km
	void call<&(operator<(A, A))>() => call
	cooperator(int) => cooperator
	EOF
}

test_lambdas_clones_and_thunks() {
	shortens <<-'EOF'
	f(int) const::{lambda(A<int>)#2}::operator()(A<int>) const => f::{lambda#2}::operator()
	auto main::{lambda(auto:1)#1}::operator()<int>(int) const => main::{lambda#1}::operator()
	std::__invoke<main(int, char**)::<lambda()> > => std::__invoke
	Task<std::tuple<<lambda(int)> > >::operator() => Task::operator()
	g(int) [clone .isra.0] [clone .cold] => g.isra.0.cold
	non-virtual thunk to B<int>::f() => non-virtual thunk to B::f
	EOF
}

test_other_languages() {
	shortens <<-'EOF'
	__grid_MOD_relax => grid::relax
	__my_mod_MOD___copy_t.part.0 => my_mod::__copy_t.part.0
	__DO_MOD_THING => __DO_MOD_THING
	plain.constprop.0 => plain.constprop.0
	a+b (not C++) => a+b (not C++)
	unbalanced<int(char => unbalanced<int(char
	EOF
}

test_go_names_are_kept() {
	shortens <<-'EOF'
	main.(*T).run => main.(*T).run
	example.org/a/b.(*List[go.shape.int]).Push.func1 => example.org/a/b.(*List[go.shape.int]).Push.func1
	main.Map[go.shape.func(int) bool] => main.Map[go.shape.func(int) bool]
	main.Send[go.shape.chan<- int] => main.Send[go.shape.chan<- int]
	type:.eq.struct { a int; f func() } => type:.eq.struct { a int; f func() }
	go:(*struct { io.Reader }).Read => go:(*struct { io.Reader }).Read
	type:.eq.[2]main.T => type:.eq.[2]main.T
	EOF
}

test_rust() {
	shortens <<-'EOF'
	a::f::h0123456789abcdef => a::f
	a::e::h0123456789abcdef.cold => a::e.cold
	a::Grid<T>::new::h0123456789abcdef => a::Grid::new
	a::g::{{closure}}::h0123456789abcdef => a::g::{closure}
	core::ptr::drop_in_place<a::B<fn() -> u8>>::h0123456789abcdef => core::ptr::drop_in_place
	<a::Grid<T> as core::fmt::Display>::fmt::h0123456789abcdef => <a::Grid as Display>::fmt
	core::num::<impl core::ops::Add<u8> for u32>::add::h0123456789abcdef => core::num::<impl Add for u32>::add
	core::slice::<impl [T]>::sort::h0123456789abcdef => core::slice::<impl [T]>::sort
	b[1f]::f => b::f
	b[1f]::g::<b[1f]::T, [u8; 4]>::{closure#1} => b::g::{closure#1}
	<b[1f]::Grid<u32>>::new => b::Grid::new
	<[b[1f]::T]>::len => <[b::T]>::len
	<dyn b[1f]::Any>::is::<u8> => <dyn b::Any>::is
	<&mut b[1f]::W<u8> as c[e]::io::Write>::flush => <&mut b::W as Write>::flush
	<<b[1f]::Once>::call<u8>::{closure#0} as c[e]::FnOnce<(u8,)>>::call_once::{shim:vtable#0} => <b::Once::call::{closure#0} as FnOnce>::call_once::{shim:vtable#0}
	<fn(u8) -> u8 as c[e]::Fn<(u8,)>>::call => <fn(u8) -> u8 as Fn>::call
	<T as core::fmt::Debug>::fmt => <T as Debug>::fmt
	c::h::<u8> => c::h
	c::h0123 => c::h0123
	<b[1f]::T as c[e]::U::f => <b[1f]::T as c[e]::U::f
	EOF
}

# Instances of one generic function stay apart, by an argument if there is one.
test_rust_is_demangled() {
	need c++filt
	[ "$(c++filt _RNvC1a1f)" != _RNvC1a1f ] || skip "this c++filt has no Rust v0"
	image prog 11111111 <<-EOF
	global _RINvCs1234_4demo4eachhE 16
	global _RINvCs1234_4demo4eachmE 16
	global _ZN4demo11Of\$LT\$T\$GT\$3new17h0123456789abcdefE 16
	global _ZN4demo11Of\$LT\$T\$GT\$3new17hfedcba9876543210E 16
	global _RNG_seed2 16
	EOF
	profile mon.out </dev/null
	exits 0 prof --names=short -ahz prog
	cut -c 45- out >got
	same got <<-EOF
	demo::each (u8)
	demo::each (u32)
	demo::Of::new (0x10020)
	demo::Of::new (0x10030)
	_RNG_seed2
	EOF
	exits 0 prof -Cz --only=demo::each prog
	equal "$(grep -c 'demo.*::each::<u' out)" 2 "rows"
}
