//! Writes the `Wire` implementation.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Attribute, Data, DataEnum, DeriveInput, Error, Fields, Member, Result, parse_quote};

use crate::options::builder_calls;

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
    let mut generics = input.generics.clone();
    for parameter in generics.type_params_mut() {
        parameter.bounds.push(parse_quote!(#wire::Wire));
    }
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
        let (calls, binding, field_type) = (builder_calls(field)?, format_ident!("__member{index}"), &field.ty);
        let as_wire = quote_spanned!(field_type.span()=> <#field_type as #wire::Wire>);
        let end = quote!(#start + #as_wire::WORDS);
        describe.extend(quote!(#as_wire::describe(#wire::Field::new(#name) #calls.within(&__field), __schema);));
        pattern.extend(quote!(#member: #binding,));
        store.extend(quote!(#as_wire::store(#binding, &mut __words[#start..#end]);));
        load.extend(quote!(#member: #as_wire::load(&__words[#start..#end]),));
        start = end;
    }
    Ok(Members { end: start, describe, pattern: quote!({ #pattern }), store, load: quote!({ #load }) })
}
