//! Writes the `Wire` implementation.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Attribute, Data, DataEnum, DeriveInput, Error, Fields, Generics, Ident, Member, Result, parse_quote};

use crate::options::Options;
use crate::types;

/// The bodies of the trait's items.
struct Bodies {
    words: TokenStream,
    describe: TokenStream,
    store: TokenStream,
    load: TokenStream,
}

/// The code for the fields of a struct or of one variant.
struct Members {
    /// The index of the word after the last field.
    end: TokenStream,
    describe: TokenStream,
    pattern: TokenStream,
    store: TokenStream,
    load: TokenStream,
}

pub(crate) fn derive(input: &DeriveInput, wire: &TokenStream) -> Result<TokenStream> {
    refuse_options(&input.attrs)?;
    let Bodies { words, describe, store, load } = match &input.data {
        Data::Struct(data) => for_struct(&data.fields, wire)?,
        Data::Enum(data) if !data.variants.is_empty() => for_enum(data, wire)?,
        _ => return Err(Error::new(input.ident.span(), "`Wire` needs a struct, or an enum with a variant")),
    };
    let generics = bounded_generics(input, wire)?;
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    let name = &input.ident;
    Ok(quote! {
        #[automatically_derived]
        #[allow(unused_variables)]
        impl #impl_generics #wire::Wire for #name #type_generics #where_clause {
            const WORDS: usize = #words;

            fn describe(__field: #wire::Field, __schema: &mut #wire::SchemaBuilder) { #describe }

            #[inline]
            fn store(&self, __words: &mut [u32]) { #store }

            #[inline]
            fn load(__words: &[u32]) -> Self { #load }
        }
    })
}

/// A type parameter must be `Wire`, unless only fields with a proxy use it. Those need their conversions.
fn bounded_generics(input: &DeriveInput, wire: &TokenStream) -> Result<Generics> {
    let fields: Vec<_> = match &input.data {
        Data::Struct(data) => data.fields.iter().collect(),
        Data::Enum(data) => data.variants.iter().flat_map(|variant| &variant.fields).collect(),
        Data::Union(_) => Vec::new(),
    };
    let (mut generics, mut sent_directly) = (input.generics.clone(), TokenStream::new());
    for field in fields {
        let own = &field.ty;
        match Options::of(field)?.proxy {
            None => own.to_tokens(&mut sent_directly),
            Some(_) if input.generics.params.is_empty() => {}
            Some(proxy) => {
                let predicates = &mut generics.make_where_clause().predicates;
                predicates.push(parse_quote!(#proxy: #wire::Wire + ::core::convert::From<#own>));
                predicates.push(parse_quote!(#own: ::core::clone::Clone + ::core::convert::From<#proxy>));
            }
        }
    }
    for parameter in generics.type_params_mut().filter(|parameter| mentions(sent_directly.clone(), &parameter.ident)) {
        parameter.bounds.push(parse_quote!(#wire::Wire));
    }
    Ok(generics)
}

fn mentions(tokens: TokenStream, name: &Ident) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(ident) => ident == *name,
        TokenTree::Group(group) => mentions(group.stream(), name),
        _ => false,
    })
}

fn refuse_options(attributes: &[Attribute]) -> Result<()> {
    match attributes.iter().find(|attribute| attribute.path().is_ident("wire")) {
        Some(attribute) => Err(Error::new_spanned(attribute, "`#[wire(...)]` belongs on a field")),
        None => Ok(()),
    }
}

fn for_struct(fields: &Fields, wire: &TokenStream) -> Result<Bodies> {
    let Members { end, describe, pattern, store, load } = members(fields, quote!(0), wire)?;
    Ok(Bodies { words: end, describe, store: quote!(let Self #pattern = self; #store), load: quote!(Self #load) })
}

fn for_enum(data: &DataEnum, wire: &TokenStream) -> Result<Bodies> {
    let mut words = quote!(1);
    let (mut names, mut describes, mut stores, mut loads) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (index, variant) in (0u32..).zip(&data.variants) {
        refuse_options(&variant.attrs)?;
        let Members { end, describe, pattern, store, load } = members(&variant.fields, words, wire)?;
        let (ident, name) = (&variant.ident, variant.ident.unraw().to_string());
        describes.push(quote!({ let __field = __choice.variant(#index, #name); #describe }));
        stores.push(quote!(Self::#ident #pattern => { __words[0] = #index; #store }));
        // A peer can send any index, so the first variant stands in for those that do not exist.
        let selector = if index == 0 { quote!(_) } else { quote!(#index) };
        loads.insert(0, quote!(#selector => Self::#ident #load,));
        names.push(name);
        words = end;
    }
    Ok(Bodies {
        words,
        describe: quote!(let __choice = __schema.add_choice(__field, &[#(#names),*]); #(#describes)*),
        store: quote!(__words.fill(0); match self { #(#stores)* }),
        load: quote!(match __words[0] { #(#loads)* }),
    })
}

fn members(fields: &Fields, mut start: TokenStream, wire: &TokenStream) -> Result<Members> {
    let [mut describe, mut pattern, mut store, mut load] = std::array::from_fn(|_| TokenStream::new());
    for (index, (field, member)) in fields.iter().zip(fields.members()).enumerate() {
        let name = match &member {
            Member::Named(ident) => ident.unraw().to_string(),
            Member::Unnamed(_) if fields.len() == 1 => String::new(),
            Member::Unnamed(_) => index.to_string(),
        };
        let (options, binding, own) = (Options::of(field)?, format_ident!("__member{index}"), &field.ty);
        let (calls, sent) = (&options.calls, options.proxy.as_ref().unwrap_or(own));
        types::check(sent, &options)?;
        let as_wire = quote_spanned!(sent.span()=> <#sent as #wire::Wire>);
        let end = quote!(#start + #as_wire::WORDS);
        describe.extend(quote!(#as_wire::describe(#wire::Field::new(#name) #calls.within(&__field), __schema);));
        pattern.extend(quote!(#member: #binding,));
        let (mut stored, mut loaded) = (quote!(#binding), quote!(#as_wire::load(&__words[#start..#end])));
        if options.proxy.is_some() {
            let from = quote_spanned!(sent.span()=> ::core::convert::From);
            stored = quote!(&<#sent as #from<#own>>::from(<#own as ::core::clone::Clone>::clone(#stored)));
            loaded = quote!(<#own as #from<#sent>>::from(#loaded));
        }
        store.extend(quote!(#as_wire::store(#stored, &mut __words[#start..#end]);));
        load.extend(quote!(#member: #loaded,));
        start = end;
    }
    Ok(Members { end: start, describe, pattern: quote!({ #pattern }), store, load: quote!({ #load }) })
}
